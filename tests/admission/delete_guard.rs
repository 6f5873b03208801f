//! `guardDeletes`.

use super::*;

#[test]
fn it_counts_the_live_pods_and_not_the_stored_status() {
    let stored = |allowed: i32| {
        let status = format!("{{disruptionsAllowed: {allowed}, expectedPods: 3}}");
        with(budget("maxUnavailable: 1"), "status", &status)
    };
    let request = guarded_delete(pod("web", 0));
    check(request.among(&live(stored(0), 3)), &[], &[]);
    check(request.among(&live(stored(1), 2)), &["guard-deletes"], &[]);
    check(request.under("").among(&live(stored(0), 2)), &[], &[]);
}

#[test]
fn only_the_pods_of_a_small_budget_are_fetched_by_name() {
    let expecting = |pods: i32| {
        with(budget("minAvailable: 2"), "status", &format!("{{disruptionsAllowed: 1, expectedPods: {pods}}}"))
    };
    let request = guarded_delete(pod("web", 0));
    let of_pods = |objects: Vec<Value>| request.look_ups(&objects).split_off(1);
    assert_eq!(of_pods(live(expecting(3), 3)), ["list Pod metadata", "get Pod web-1", "get Pod web-2"]);
    assert_eq!(of_pods(live(expecting(3), 7)), ["list Pod metadata", "list Pod"]);
    assert_eq!(of_pods(live(expecting(7), 7)), ["list Pod"]);

    let mut objects = live(expecting(3), 3);
    check(request.among(&objects), &[], &[]);
    objects[2] = with(pod("web", 2), "status.conditions", "[{type: Ready, status: 'False'}]");
    check(request.among(&objects), &["guard-deletes"], &[]);
    let failed = request.of(&Watched::new(&live(expecting(3), 3), Some(Kind::Pod)));
    check(failed, &["guard-deletes"], &["not checked against pods: it timed out"]);
}

#[test]
fn unready_finished_and_terminating_pods_and_exempt_users_pass() {
    let objects = live(budget("minAvailable: 3"), 3);
    check(guarded_delete(pod("web", 0)).among(&objects), &["guard-deletes"], &[]);
    check(guarded_delete(pod("web", 0)).by("system:node:node-1").among(&objects), &[], &[]);
    for (path, value) in [
        ("status.conditions", "[{type: Ready, status: 'False'}]"),
        ("status.phase", "Succeeded"),
        ("metadata.deletionTimestamp", "'2027-01-01T00:00:00Z'"),
    ] {
        let request = guarded_delete(with(pod("web", 0), path, value));
        check(request.among(&objects), &[], &[]);
        check(request.of(&Nothing), &[], &[]);
    }
}

#[test]
fn each_of_two_budgets_answers_by_itself() {
    let beside = |limit| {
        let mut objects = live(budget("maxUnavailable: 1"), 3);
        objects.push(with(budget(limit), "metadata.name", "second"));
        guarded_delete(pod("web", 0)).among(&objects)
    };
    check(beside("minAvailable: 2"), &[], &[]);
    check(beside("minAvailable: 3"), &["guard-deletes"], &[]);
}

#[test]
fn a_failed_look_up_denies() {
    for kind in [Kind::PodDisruptionBudget, Kind::Pod, Kind::StatefulSet] {
        let failing = Watched::new(&live(budget("maxUnavailable: 1"), 3), Some(kind));
        let warning = format!("not checked against {}: it timed out", kind.plural());
        check(guarded_delete(pod("web", 0)).of(&failing), &["guard-deletes"], &[&warning]);
    }
}
