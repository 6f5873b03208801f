//! Shares the strings that objects repeat, such as label keys, which would otherwise fill most of the memory.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::Text;

const SLOTS: usize = 1024;
/// Longer strings seldom repeat.
const LONGEST: usize = 96;

/// Remembers one recent string for each hash, so it never grows. The default one remembers none.
#[derive(Default)]
pub(crate) struct Interner(Vec<Text>);

impl Interner {
    /// For reading many objects.
    pub fn remembering() -> Self {
        Self(vec![Text::new(); SLOTS])
    }

    pub fn text(&mut self, text: &str) -> Text {
        if text.len() <= Text::INLINE_LIMIT || text.len() > LONGEST || self.0.is_empty() {
            return text.into();
        }
        let Some(slot) = self.0.get_mut(FixedState::default().hash_one(text) as usize % SLOTS) else {
            return text.into();
        };
        if slot != text {
            *slot = text.into();
        }
        slot.clone()
    }
}
