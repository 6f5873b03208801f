//! The commands in the manual do what it says.
//!
//! A `console` block is run beside a copy of examples/ and must print what it shows; a last line of `…` stands for
//! the rest. In an `sh` block, which may need a cluster, each `leeway` command must be one that the parser takes.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::{Folder, LEEWAY, repository};

fn blocks(language: &str) -> Vec<(PathBuf, String)> {
    let docs = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|file| file.extension().unwrap() == "md").chain([repository().join("README.md")]);
    let of_page = |page: PathBuf| {
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
        blocks.map(|block| (page.clone(), block.to_owned())).collect::<Vec<_>>()
    };
    pages.flat_map(of_page).collect()
}

#[cfg(unix)]
#[test]
fn each_console_block_prints_what_it_shows() {
    let path = format!("{}:{}", Path::new(LEEWAY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for (page, block) in
        blocks("console").into_iter().filter(|(_, block)| block.starts_with("$ leeway") && block.contains("examples/"))
    {
        let folder = Folder::with([]);
        assert!(folder.command("cp").arg("-R").arg(repository().join("examples")).arg(".").status().unwrap().success());
        for (command, shown) in
            format!("\n{block}").split("\n$ ").skip(1).map(|step| step.split_once('\n').unwrap_or((step, "")))
        {
            let output =
                folder.command("sh").args(["-c", &format!("{command} 2>&1")]).env("PATH", &path).output().unwrap();
            let (printed, shown) = (String::from_utf8(output.stdout).unwrap(), shown.trim_end());
            let agrees =
                shown.strip_suffix('…').map_or(printed.trim_end() == shown, |start| printed.starts_with(start));
            assert!(agrees, "{page:?}: `{command}` prints\n{printed}");
            commands += 1;
        }
    }
    assert!(commands >= 8);
}

#[test]
fn each_command_in_a_shell_block_is_one_that_the_parser_takes() {
    let mut commands = 0;
    for (page, block) in blocks("sh") {
        let block = block.replace("\\\n", " ");
        let steps = block
            .split(['\n', '|'])
            .filter_map(|step| step.trim().trim_start_matches("kubectl ").strip_prefix("leeway "));
        for step in steps {
            let words: Vec<_> =
                step.split_whitespace().take_while(|word| !word.starts_with(['#', '>', '&', ';'])).collect();
            // In an empty folder and without a cluster it can only fail, but not for its arguments.
            let folder = Folder::with([]);
            let mut command = folder.command(LEEWAY);
            let output =
                command.args(words).env_clear().env("KUBECONFIG", folder.path("none")).stdin(Stdio::null()).output();
            let said = String::from_utf8(output.unwrap().stderr).unwrap();
            assert!(!said.contains("--help"), "{page:?}: `leeway {step}`: {said}");
            commands += 1;
        }
    }
    assert!(commands >= 5);
}
