//! The inputs that fuzzing has found, each in the folder of its target.

#[path = "../../fuzz/targets/lib.rs"]
mod targets;

#[test]
fn what_once_failed_passes() {
    let targets = [
        ("reader", targets::reader as fn(&[u8])),
        ("patch", targets::patch),
        ("admission", targets::admission),
        ("simulations", targets::simulations),
    ];
    let mut replayed = 0;
    for (name, target) in targets {
        for seed in std::path::Path::new("fuzz/seeds").join(name).read_dir().into_iter().flatten() {
            target(&std::fs::read(seed.unwrap().path()).unwrap());
            replayed += 1;
        }
    }
    assert!(replayed > 0);
}
