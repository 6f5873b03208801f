#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kube_leeway_fuzz::simulations(bytes));
