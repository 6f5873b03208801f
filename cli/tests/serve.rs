//! What `serve` and `--live` do without a cluster. Every kubeconfig here is missing, or names a socket of the test's.
#![cfg(test)]

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};
use test_cluster::{Identity, Output, Server, budget, creation, eventually, run, until};

fn leeway() -> Command {
    Command::new(env!("CARGO_BIN_EXE_leeway"))
}

fn alone(arguments: &[&str]) -> Result<(Server, TempDir)> {
    let folder = tempdir()?;
    Ok((Server::start(leeway(), folder.path(), &[&["--no-cluster"], arguments].concat())?, folder))
}

fn run_in(folder: &Path, arguments: &str) -> Result<Output> {
    run(leeway().current_dir(folder).env("KUBECONFIG", folder.join("kubeconfig")).args(arguments.split(' ')), "")
}

fn request(max_unavailable: u32) -> Result<Value> {
    creation(&budget("web", ("maxUnavailable", json!(max_unavailable))))
}

/// Writes a kubeconfig for a cluster that takes connections and never answers.
fn silent_cluster(folder: &Path) -> Result<TcpListener> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let kubeconfig = json!({
        "clusters": [{"name": "silent", "cluster": {"server": format!("http://{}", listener.local_addr()?)}}],
        "contexts": [{"name": "silent", "context": {"cluster": "silent"}}],
        "current-context": "silent",
    });
    fs::write(folder.join("kubeconfig"), kubeconfig.to_string())?;
    Ok(listener)
}

#[test]
fn it_judges_an_object_alone_and_counts() -> Result<()> {
    let (server, _folder) = alone(&["--timeout=3m"])?;
    assert_eq!([server.get("/healthz")?.code, server.get("/readyz")?.code, server.get("/")?.code], [200, 200, 404]);

    let denied = server.validate(&request(0)?)?;
    assert_eq!(
        [&denied["uid"], &denied["allowed"], &denied["status"]["code"]],
        [&json!("c0ffee"), &json!(false), &json!(403)]
    );
    let allowed = server.validate(&request(1)?)?;
    assert_eq!(allowed["allowed"], true);
    assert!(allowed["warnings"][0].as_str().unwrap().starts_with("not checked against"));

    assert_eq!(server.metric(r#"leeway_requests_total{path="/validate",code="200"}"#)?, Some(2.0));
    assert_eq!(server.metric(r#"leeway_denials_total{rule="budget-blocks-eviction"}"#)?, Some(1.0));
    assert_eq!(server.metric("leeway_request_duration_seconds_count")?, Some(2.0));
    Ok(())
}

#[test]
fn it_takes_the_policys_settings() -> Result<()> {
    let folder = tempdir()?;
    fs::write(folder.path().join("lenient.yaml"), "failOn: invalid")?;
    let server = Server::start(leeway(), folder.path(), &["--no-cluster", "--timeout=3m", "--settings=lenient.yaml"])?;
    assert_eq!(server.validate(&request(0)?)?["allowed"], true);
    Ok(())
}

#[test]
fn the_provider_answers_each_key_in_gatekeepers_format() -> Result<()> {
    let (server, _folder) = alone(&["--timeout=3m"])?;
    let keys = [json!({"request": request(0)?, "at": 1}), json!({"request": request(0)?})].map(|key| key.to_string());
    let version = "externaldata.gatekeeper.sh/v1beta1";
    let body = json!({"apiVersion": version, "kind": "ProviderRequest", "request": {"keys": keys}});
    let reply = server.post("/gatekeeper", &body.to_string())?.success()?;

    let (webhook, error) = (server.validate(&request(0)?)?, &reply["response"]["items"][1]["error"]);
    let value = json!({"allowed": false, "denials": [webhook["status"]["message"]], "warnings": webhook["warnings"]});
    let items = json!([{"key": keys[0], "value": value}, {"key": keys[1], "error": error}]);
    let response = json!({"idempotent": true, "items": items});
    assert_eq!(reply, json!({"apiVersion": version, "kind": "ProviderResponse", "response": response}));
    assert!(error.as_str().unwrap().contains("missing field `at`"), "{error}");
    Ok(())
}

#[test]
fn bad_requests_are_refused() -> Result<()> {
    let (server, _folder) = alone(&["--timeout=3m"])?;
    let deep = format!(r#"{{"request": {{"object": {}"#, "[".repeat(100_000));
    for body in ["", "{}", "not JSON", &deep] {
        assert_eq!(server.post("/validate", body)?.code, 400);
        assert!(server.post("/gatekeeper", body)?.body["response"]["systemError"].is_string());
    }
    assert_eq!(server.get("/validate")?.code, 405);
    assert_eq!(server.begin_post("/validate", 9 << 20)?.finish("")?, 413);
    assert_eq!(server.validate(&request(1)?)?["allowed"], true);
    Ok(())
}

#[test]
fn a_body_that_never_comes_is_given_up_on() -> Result<()> {
    let (server, _folder) = alone(&["--timeout=1s"])?;
    // The handshake has the same limit, which a slow machine can miss.
    let code =
        eventually("an answer", || Ok(server.begin_post("/validate", 10).and_then(|post| post.finish("")).ok()))?;
    assert_eq!(code, 503);
    Ok(())
}

#[test]
fn certificates_are_reloaded_unless_they_are_broken() -> Result<()> {
    let (mut server, folder) = alone(&["--timeout=3m"])?;
    fs::copy(Identity::generate(folder.path(), "other")?.key, &server.identity.key)?;
    until("a complaint", || Ok(server.daemon.log()?.contains("serve.key is not the key of serve.crt")))?;
    assert_eq!(server.get("/healthz")?.code, 200);

    server.client = Identity::generate(folder.path(), "serve")?.client()?;
    until("the new certificate", || Ok(server.get("/healthz").is_ok()))
}

#[test]
fn only_known_clients_get_verdicts() -> Result<()> {
    let folder = tempdir()?;
    let (known, stranger) =
        (Identity::generate(folder.path(), "known")?, Identity::generate(folder.path(), "stranger")?);
    let mut server =
        Server::start(leeway(), folder.path(), &["--no-cluster", "--timeout=3m", "--client-ca=known.crt"])?;
    assert_eq!([server.post("/validate", "")?.code, server.post("/gatekeeper", "")?.code], [403, 403]);
    assert_eq!(server.get("/readyz")?.code, 200);

    server.client = server.identity.client_as(Some(&stranger))?;
    assert!(server.validate(&request(1)?).is_err());
    server.client = server.identity.client_as(Some(&known))?;
    assert_eq!(server.validate(&request(1)?)?["allowed"], true);
    Ok(())
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_request_finish() -> Result<()> {
    let (mut server, _folder) = alone(&["--timeout=3m"])?;
    let body = json!({"request": request(1)?}).to_string();
    let post = server.begin_post("/validate", body.len())?;
    run(Command::new("sh").args(["-c", &format!("kill -TERM {}", server.daemon.id())]), "")?.success()?;
    until("it to stop listening", || Ok(server.daemon.log()?.contains("stopping")))?;

    assert_eq!(post.finish(&body)?, 200);
    assert!(eventually("it to end", || server.daemon.exit_status())?.success());
    Ok(())
}

#[test]
fn it_is_not_ready_until_its_watches_have_synced() -> Result<()> {
    let folder = tempdir()?;
    let _cluster = silent_cluster(folder.path())?;
    let server = Server::start(leeway(), folder.path(), &["--timeout=3m"])?;
    assert_eq!([server.get("/healthz")?.code, server.get("/readyz")?.code], [200, 503]);
    assert!(server.validate(&request(1)?)?["warnings"][0].as_str().unwrap().contains("still being read"));
    Ok(())
}

#[test]
fn what_keeps_a_command_from_running_is_named() -> Result<()> {
    let folder = tempdir()?;
    let fails_with = |arguments: &str, cause: &str| {
        let output = run_in(folder.path(), arguments).unwrap();
        assert!(output.code == Some(2) && output.stderr.contains(cause), "{arguments}: {output:?}");
        output.stderr
    };
    fails_with("serve --no-cluster --listen=127.0.0.1:0 --tls-cert=a.crt --tls-key=a.key", "cannot read a.crt");
    fails_with("budget --live", "there is no kubeconfig at");
    for cluster_only in ["budget -A .", "budget --context=a .", "status --wait .", "undo sts/db --commit"] {
        fails_with(cluster_only, "--live");
    }
    fails_with("undo sts/db --live --commit .", "cannot be used with");

    fs::write(folder.path().join("kubeconfig"), "users:\n- user: {token: hush}}\n")?;
    assert!(!fails_with("budget --live", "line 2 is not valid").contains("hush"));

    let _cluster = silent_cluster(folder.path())?;
    fails_with("budget --live --context=other", "no context `other`");
    fails_with("drain --all --live --request-timeout=100ms", "there was no answer in 100ms");
    Ok(())
}
