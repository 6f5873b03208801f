//! `check --fix` and `check --diff` on real files.

use std::fs;

use crate::{Folder, example, utf16};

fn mended(text: &str) -> String {
    text.replace("minAvailable: 70%", "maxUnavailable: 1")
}

#[test]
fn a_fix_keeps_the_encoding_and_a_second_run_changes_nothing() {
    let text = example("blocked-drain.yaml").replace('\n', "\r\n");
    for encode in [|text: &str| text.into(), |text: &str| format!("\u{feff}{text}").into_bytes(), utf16] {
        let folder = Folder::with([("web.yaml", &encode(&text))]);
        let first = folder.run("check --fix web.yaml");
        assert_eq!(
            (first.status, first.err.as_str()),
            (0, "fixed web.yaml: PodDisruptionBudget shop/web: set `maxUnavailable: 1`\n")
        );
        assert_eq!(folder.run("check --fix web.yaml").err, "");
        assert_eq!(fs::read(folder.path("web.yaml")).unwrap(), encode(&mended(&text)));
    }
}

#[test]
fn a_fix_that_uncovers_a_finding_is_followed_by_that_ones() {
    let text = example("blocked-drain.yaml");
    let folder = Folder::with([(
        "web.yaml",
        text.replace("minAvailable", "minAvailble").replace("policy/v1", "policy/v1beta1").as_bytes(),
    )]);
    assert_eq!(folder.run("check --fix web.yaml").status, 0);
    assert_eq!(fs::read_to_string(folder.path("web.yaml")).unwrap(), mended(&text));
}

#[test]
fn a_diff_changes_nothing_and_shows_only_the_edited_lines() {
    let text = example("blocked-drain.yaml");
    let folder = Folder::with([("web.yaml", text.as_bytes())]);
    let answer = folder.run("check --diff web.yaml");
    assert_eq!(
        (answer.status, answer.out.as_str()),
        (1, "--- web.yaml\n+++ web.yaml\n@@ -8 +8 @@\n-  minAvailable: 70%\n+  maxUnavailable: 1\n")
    );
    assert_eq!(fs::read_to_string(folder.path("web.yaml")).unwrap(), text);
    assert_eq!(folder.run_on("check --fix -", text.as_bytes()).status, 2);
}

#[test]
fn a_line_that_is_shared_with_a_secret_is_never_in_a_diff() {
    let budget = r#"{"apiVersion":"policy/v1","kind":"PodDisruptionBudget","metadata":{"name":"a"},"spec":{"maxUnavailable":0,"selector":{"matchLabels":{"a":"b"}}}}"#;
    let list = format!(
        r#"{{"kind":"List","items":[{budget},{{"apiVersion":"v1","kind":"Secret","data":{{"key":"hunter2"}}}}]}}"#
    );
    let answer = Folder::with([]).run_on("check --diff -", list.as_bytes());
    assert!(!format!("{answer:?}").contains("hunter2") && answer.err.contains("Secret"), "{answer:?}");
}

#[test]
fn a_file_that_would_not_survive_is_left_alone() {
    let bytes = [example("blocked-drain.yaml").as_bytes(), b"---\n# caf\xe9\n"].concat();
    let folder = Folder::with([("web.yaml", &bytes)]);
    let answer = folder.run("check --fix web.yaml");
    assert!(answer.status == 1 && answer.err.contains("not UTF-8"), "{answer:?}");
    assert_eq!(fs::read(folder.path("web.yaml")).unwrap(), bytes);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with([("real.yaml", example("blocked-drain.yaml").as_bytes())]);
    fs::set_permissions(folder.path("real.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.yaml", folder.path("link.yaml")).unwrap();
    assert_eq!(folder.run("check --fix link.yaml").status, 0);
    assert!(folder.path("link.yaml").is_symlink());
    assert_eq!(folder.path("real.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
}
