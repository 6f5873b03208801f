//! The options that every question takes, and the cluster that they describe.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use leeway::{Cluster, Input, PodMode, Settings, Timestamp};

use crate::render;
use crate::sources::{self, Sources};

const SETTINGS_FILE: &str = ".leeway.yaml";

#[derive(Args)]
pub struct Options {
    /// Files, folders or `-`: YAML streams, JSON, JSON Lines and Lists
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The namespace of objects that name none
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
        Sources::find(paths, self.namespace.as_deref().unwrap_or("default"))
    }

    /// Indexes what was read. It lives as long as the process, since freeing a large one takes a noticeable time.
    pub fn index(&self, input: Input) -> &'static Cluster {
        Box::leak(Box::new(Cluster::new(input, self.pod_mode())))
    }

    pub fn pod_mode(&self) -> PodMode {
        match self.pods {
            Pods::Auto => PodMode::Auto,
            Pods::Given => PodMode::Given,
            Pods::Assumed => PodMode::Assumed,
        }
    }

    /// What the paths hold, which must be something.
    pub fn input(&self) -> Result<Input> {
        self.read(&self.sources(&self.paths)?)
    }

    pub fn read(&self, sources: &Sources) -> Result<Input> {
        ensure!(!self.paths.is_empty(), "name a file or a folder, or `-` for standard input");
        let input = sources.read()?;
        if input.read == 0 {
            render::complain_of(&input.problems);
            bail!("the input holds no Kubernetes objects");
        }
        Ok(input)
    }

    /// Answers a question about the cluster. If part of the input could not be read, the answer is still given,
    /// but it is neither a yes nor a no.
    pub fn ask(&self, question: impl FnOnce(&Cluster) -> Result<bool>) -> Result<bool> {
        let cluster = self.index(self.input()?);
        let answer = question(cluster);
        ensure_whole(cluster.problems())?;
        answer
    }
}

pub fn ensure_whole(problems: &[leeway::Finding]) -> Result<()> {
    render::complain_of(problems);
    ensure!(
        problems.is_empty(),
        "{} could not be read, so no answer can be trusted",
        leeway::words::count(problems.len(), "document")
    );
    Ok(())
}

pub fn read_settings(file: &Path) -> Result<Settings> {
    let settings = || -> Result<_> { Ok(Settings::from_value(&leeway::parse_document(&sources::read_text(file)?)?)?) };
    settings().with_context(|| format!("the settings in {}", file.display()))
}
