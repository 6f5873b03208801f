//! Paths, encodings, exit statuses and terminals.

use crate::{Folder, LEEWAY, example, utf16};

#[test]
fn what_windows_saves_gives_the_clean_files_result() {
    let (folder, clean) = (Folder::with([]), example("blocked-drain.yaml"));
    let expected = folder.run_on("check -", clean.as_bytes());
    assert_eq!(expected.status, 1);
    let crlf = clean.replace('\n', "\r\n");
    let big_endian: Vec<u8> = utf16(&crlf).as_chunks().0.iter().flat_map(|[low, high]| [*high, *low]).collect();
    for bytes in [format!("\u{feff}{crlf}").into_bytes(), utf16(&crlf), big_endian] {
        assert_eq!(folder.run_on("check -", &bytes), expected);
    }
}

#[test]
fn a_folder_is_searched_and_what_is_no_manifest_is_counted() {
    let manifest = example("blocked-drain.yaml");
    let folder = Folder::with([
        ("chart/deep/web.YML", manifest.as_bytes()),
        ("chart/Chart.yaml", b"apiVersion: v2\nname: web\n"),
        ("chart/logo.png", b"\x89PNG"),
        ("chart/.git/old.yaml", manifest.as_bytes()),
    ]);
    let answer = folder.run("check chart ./chart/deep/web.YML");
    assert!(
        answer
            .out
            .ends_with("Checked 2 objects: 1 error; 1 fixable with `--fix`; 2 skipped as not Kubernetes objects.\n"),
        "{answer:?}"
    );
}

#[test]
fn what_cannot_run_is_status_2_with_its_cause() {
    let snapshot = example("snapshot.yaml");
    let folder = Folder::with([
        ("empty.yaml", b"# nothing\n"),
        ("archive.yaml", b"\x1f\x8b\x08\x00"),
        ("snapshot.yaml", snapshot.as_bytes()),
        ("partial.yaml", b"apiVersion: v1\nkind: Pod\nmetadata: {"),
        ("settings.yaml", b"failon: note\n"),
    ]);
    for (words, cause) in [
        ("check missing.yaml", "cannot read missing.yaml"),
        ("check empty.yaml", "no Kubernetes objects"),
        ("check archive.yaml", "not text"),
        ("check", "name a file"),
        ("check snapshot.yaml --settings settings.yaml", "did you mean `failOn`?"),
        ("budget snapshot.yaml --now yesterday", "--now"),
        ("drain snapshot.yaml --node node-aa", "did you mean `node-a`?"),
        ("drain snapshot.yaml partial.yaml --node node-c", "no answer can be trusted"),
        ("drain snapshot.yaml", "|--all>"),
        ("rollout snapshot.yaml --apply empty.yaml", "holds no Deployment"),
        ("history pod/x snapshot.yaml", "KIND/NAME"),
        ("admit snapshot.yaml", "missing field `request`"),
        ("explain budget-overlaps", "`budget-overlap`"),
    ] {
        let answer = folder.run(words);
        assert!(answer.status == 2 && answer.err.contains(cause), "{words}: {answer:?}");
    }
    assert_eq!(folder.run("history deploy/nothing snapshot.yaml").status, 1);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_refused() {
    let folder = Folder::with([("a/web.yaml", example("blocked-drain.yaml").as_bytes())]);
    std::os::unix::fs::symlink("..", folder.path("a/up")).unwrap();
    let answer = folder.run("check .");
    assert!(answer.status == 2 && answer.err.contains("loop"), "{answer:?}");
}

#[test]
fn settings_come_from_the_nearest_file_and_the_option_wins() {
    let folder =
        Folder::with([("web.yaml", example("blocked-drain.yaml").as_bytes()), (".leeway.yaml", b"failOn: invalid\n")]);
    assert_eq!([folder.run("check web.yaml").status, folder.run("check web.yaml --fail-on note").status], [0, 1]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let many: String = (0..3000)
        .map(|index| example("blocked-drain.yaml").replace("web", &format!("web-{index}")) + "---\n")
        .collect();
    let folder = Folder::with([("many.yaml", many.as_bytes())]);
    let mut child = folder.command(LEEWAY).args(["budget", "many.yaml"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let folder = Folder::with([("web.yaml", example("blocked-drain.yaml").as_bytes())]);
    let has_colour = |variables: &[&str]| {
        let output =
            folder.command(LEEWAY).args(["check", "web.yaml"]).envs(variables.iter().map(|name| (name, "1"))).output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [has_colour(&[]), has_colour(&["CLICOLOR_FORCE"]), has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn no_name_can_act_on_a_terminal_or_start_a_line() {
    let name = "\"x\\e]0;title\\a\\r\\n::error::\\x9b2J\"";
    let text = ["snapshot.yaml", "empty-zone.yaml", "blocked-drain.yaml"].map(example).join("---\n");
    let text = [": shop\n", ": web\n", ": zone-a\n", ": node-a\n"]
        .iter()
        .fold(text, |text, word| text.replace(word, &format!(": {name}\n")));
    let folder = Folder::with([("a\nb.yaml", text.as_bytes())]);
    for words in [
        "check",
        "check -o github",
        "check -o json",
        "check -o junit",
        "budget",
        "spread",
        "drain --all",
        "drain --node x]0;title",
        "status",
        "rollout --apply .",
    ] {
        let output =
            folder.command(LEEWAY).args(words.split(' ')).arg(".").env("CLICOLOR_FORCE", "1").output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("title"), "{words}: {printed}");
        assert!(
            !printed.contains(['\x07', '\r', '\u{9b}'])
                && !printed.contains("\x1b]")
                && !printed.contains("\n::error::"),
            "{words}: {printed:?}"
        );
    }
}
