//! One line on a terminal that counts what has been read, and is gone afterwards.

use std::cell::Cell;
use std::io::{self, IsTerminal, Write};

const CLEAR_LINE: &str = "\r\x1b[K";

#[derive(Default)]
pub struct Progress {
    objects: Cell<usize>,
}

impl Progress {
    pub fn add(&self, objects: usize, resource: &str) {
        self.objects.update(|so_far| so_far + objects);
        let (objects, resource) = (self.objects.get(), leeway::words::printable(resource));
        draw(&format!("{} read, now {resource}", leeway::words::count(objects, "object")));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        draw("");
    }
}

fn draw(line: &str) {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb") {
        let _ = write!(io::stderr(), "{CLEAR_LINE}{line}");
    }
}
