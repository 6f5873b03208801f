//! PodDisruptionBudgets, as the API server validates them.

use crate::field::{Faults, Field};
use crate::forms::labels::{SELECTOR, Values, check_selector};
use crate::shape::Shape::{self, IntOrStr, Object, OneOf};
use crate::value::Value;
use crate::words::quoted;

pub(super) const LIMITS: [&str; 2] = ["minAvailable", "maxUnavailable"];

pub(super) static SPEC: Shape = Object(&[
    ("selector", SELECTOR),
    ("minAvailable", IntOrStr),
    ("maxUnavailable", IntOrStr),
    ("unhealthyPodEvictionPolicy", OneOf(&["IfHealthyBudget", "AlwaysAllow"])),
]);

pub(super) fn check(budget: &Value, old: Option<&Value>, faults: &mut Faults) {
    let spec = budget.get("spec");
    if LIMITS.iter().all(|key| spec.has(key)) {
        faults.add(&Field::SPEC.unreported("maxUnavailable"), BOTH_LIMITS, KEEP_ONE_LIMIT);
    }
    check_limits(spec, faults);

    // An object that was stored with a bad selector, of whatever sort, may have bad values for ever.
    let mut old_faults = Faults::default();
    if let Some(old) = old {
        check_selector(old.at("spec.selector"), Values::Checked, &Field::ROOT, &mut old_faults);
    }
    let values = if old_faults.is_empty() { Values::Checked } else { Values::Forgiven };
    check_selector(spec.get("selector"), values, &Field::SPEC.key("selector"), faults);
}

pub(super) const BOTH_LIMITS: &str = "both `minAvailable` and `maxUnavailable` are set";
pub(super) const KEEP_ONE_LIMIT: &str = "keep one; `maxUnavailable` goes on working when the workload is scaled";

pub(super) fn check_limits(spec: &Value, faults: &mut Faults) {
    for key in LIMITS {
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let (message, hint) = match spec.get(key) {
            Value::Int(count) if *count < 0 => (format!("{count} pods is less than none"), "use 0 or more".to_owned()),
            Value::Text(text) if is_number(text) => (
                format!("the string {} is neither a count nor a percentage", quoted(text)),
                "drop the quotes, or add a `%`".to_owned(),
            ),
            Value::Text(text) => match text.strip_suffix('%').filter(|digits| is_number(digits)) {
                Some(digits) if digits.parse::<u8>().is_ok_and(|percent| percent <= 100) => continue,
                Some(_) => (format!("{} is more than all of the pods", quoted(text)), "use at most `100%`".to_owned()),
                None => (
                    format!("{} is not a whole percentage", quoted(text)),
                    "write a count such as `1`, or a percentage such as `25%`".to_owned(),
                ),
            },
            _ => continue,
        };
        faults.add(&Field::SPEC.key(key), message, hint);
    }
}
