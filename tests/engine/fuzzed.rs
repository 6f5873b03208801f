//! Inputs for the fuzz targets, among them all that once failed, each in the folder of its target.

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
    for (name, target) in targets {
        for seed in std::path::Path::new("fuzz/seeds").join(name).read_dir().unwrap() {
            target(&std::fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
