//! The options that every question takes, and the cluster that they describe.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use leeway::{Cluster, Input, PodMode, Question, Settings, Timestamp};

use crate::live::{Live, LiveOptions};
use crate::render;
use crate::sources::{self, Sources};

const SETTINGS_FILE: &str = ".leeway.yaml";

#[derive(Args)]
pub struct Options {
    /// Files, folders or `-`: YAML streams, JSON, JSON Lines and Lists
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The namespace of objects that name none, and the one to read of a cluster
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Where pods and machines come from
    #[arg(long, value_enum, default_value_t)]
    pods: Pods,
    /// The time to answer for, such as 2030-01-31T09:00:00Z [default: the present]
    #[arg(long, value_name = "TIME")]
    now: Option<Timestamp>,
    /// A settings file [default: the nearest .leeway.yaml]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[command(flatten)]
    cluster: LiveOptions,
    #[arg(skip)]
    connected: OnceCell<Live>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Pods {
    /// Given in a namespace where a pod or machine has a phase, and assumed elsewhere
    #[default]
    Auto,
    /// Only those in the input
    Given,
    /// Every replica, healthy, from the manifests alone
    Assumed,
}

impl Options {
    pub fn now(&self) -> Timestamp {
        self.now.unwrap_or_else(Timestamp::now)
    }

    pub fn settings(&self) -> Result<Settings> {
        let nearest = || {
            std::env::current_dir()
                .ok()?
                .ancestors()
                .map(|folder| folder.join(SETTINGS_FILE))
                .find(|file| file.is_file())
        };
        self.settings.clone().or_else(nearest).map_or_else(|| Ok(Settings::default()), |file| read_settings(&file))
    }

    pub fn sources(&self, paths: &[PathBuf]) -> Result<Sources> {
        let of_context = self.live()?.map(Live::namespace);
        Sources::find(paths, self.namespace.as_deref().or(of_context).unwrap_or("default"))
    }

    /// Indexes what was read. It lives as long as the process, since freeing a large one takes a noticeable time.
    pub fn index(&self, input: Input) -> &'static Cluster {
        Box::leak(Box::new(Cluster::new(input, self.pod_mode())))
    }

    pub fn pod_mode(&self) -> PodMode {
        match self.pods {
            // Where a cluster has no pods there are none, but files may bring a namespace its first.
            Pods::Auto if self.cluster.live && self.paths.is_empty() => PodMode::Given,
            Pods::Auto => PodMode::Auto,
            Pods::Given => PodMode::Given,
            Pods::Assumed => PodMode::Assumed,
        }
    }

    /// The cluster, under `--live`.
    pub fn live(&self) -> Result<Option<&Live>> {
        if self.cluster.live && self.connected.get().is_none() {
            let _ = self.connected.set(Live::connect(&self.cluster)?);
        }
        Ok(self.connected.get())
    }

    /// What the paths hold, laid over what the cluster holds.
    pub fn input(&self, question: Question) -> Result<Input> {
        let mut sources = self.sources(&self.paths)?;
        sources.files.iter_mut().for_each(|source| source.file.keeps_text = question.needs_text());
        let files = self.read(&sources)?;
        Ok(laid_over(self.stored(question, &files)?, files))
    }

    /// What the paths hold. Unless there is a cluster, that must be something.
    pub fn read(&self, sources: &Sources) -> Result<Input> {
        let has_paths = !self.paths.is_empty();
        ensure!(has_paths || self.cluster.live, "name a file or a folder, `-` for standard input, or `--live`");
        let input = sources.read()?;
        if has_paths && input.read == 0 {
            render::complain_of(&input.problems);
            bail!("the input holds no Kubernetes objects");
        }
        Ok(input)
    }

    /// What the cluster holds that bears on a question about it and these files; nothing without `--live`.
    pub fn stored(&self, question: Question, files: &Input) -> Result<Input> {
        let Some(live) = self.live()? else { return Ok(Input::default()) };
        let mut namespaces = question.namespaces(files).filter(|_| !self.cluster.all_namespaces);
        if let Some(namespaces) = &mut namespaces {
            let fallback = namespaces.is_empty().then(|| live.namespace());
            namespaces.extend(self.namespace.as_deref().or(fallback).map(Into::into));
        }
        live.read(&question.kinds(self.pod_mode()), &namespaces, files)
    }

    /// Answers a question about the cluster. If part of the input could not be read, the answer is still given,
    /// but it is neither a yes nor a no.
    pub fn ask(&self, question: Question, answer: impl FnOnce(&Cluster, &Settings) -> Result<bool>) -> Result<bool> {
        let settings = self.settings()?;
        let cluster = self.index(self.input(question)?);
        let answer = answer(cluster, &settings);
        for caveat in leeway::caveats(cluster, question, &settings) {
            render::inform(&format!("note: {caveat}"));
        }
        ensure_whole(cluster.problems())?;
        answer
    }
}

/// The later definition of an object is the one that counts.
pub fn laid_over(mut stored: Input, files: Input) -> Input {
    // A large input is not copied for the sake of an empty one.
    if stored.read == 0 && stored.unread.is_empty() && stored.problems.is_empty() {
        return files;
    }
    stored.extend([files]);
    stored
}

pub fn ensure_whole(problems: &[leeway::Finding]) -> Result<()> {
    render::complain_of(problems);
    ensure!(problems.is_empty(), "part of the input could not be understood, so no answer can be trusted");
    Ok(())
}

pub fn read_settings(file: &Path) -> Result<Settings> {
    let settings = || -> Result<_> { Ok(Settings::from_value(&leeway::parse_document(&sources::read_text(file)?)?)?) };
    settings().with_context(|| format!("the settings in {}", file.display()))
}
