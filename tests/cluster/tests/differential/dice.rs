//! Seeded choices.

use fastrand::Rng;
use serde_json::Value;

#[derive(Clone)]
pub struct Dice(Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub fn percent(&mut self, chance: u8) -> bool {
        self.0.u8(..100) < chance
    }

    pub fn up_to(&mut self, most: u8) -> u8 {
        self.0.u8(..=most)
    }

    /// One of the choices. Repeat one to make it more likely.
    pub fn pick<T: Clone + Default>(&mut self, choices: &[T]) -> T {
        self.0.choice(choices).cloned().unwrap_or_default()
    }

    /// One item of a JSON list.
    pub fn one_of(&mut self, choices: Value) -> Value {
        self.pick(choices.as_array().map_or(&[], Vec::as_slice))
    }

    /// Between `least` and `most` of what `make` gives.
    pub fn several<T, C: FromIterator<T>>(&mut self, least: u8, most: u8, mut make: impl FnMut(&mut Self) -> T) -> C {
        (0..self.0.u8(least..=most)).map(|_| make(self)).collect()
    }
}
