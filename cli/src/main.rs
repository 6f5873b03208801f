//! The `leeway` command.

fn main() {}
