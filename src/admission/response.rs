//! The verdict on a request, and its form as an AdmissionReview.

use serde::Serialize;

use crate::budget::BudgetReport;
use crate::report::Finding;
use crate::words::printable;

/// The API server cuts every warning short once they add up to more than 4,096 characters.
const WARNING_CHARACTERS: usize = 4000;
/// How many reasons a denial's one line gives.
const REASONS_SHOWN: usize = 5;

/// The verdict on a request.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// The HTTP status of a denial; nothing if the request is allowed.
    pub code: Option<u16>,
    /// Every reason for a denial.
    pub causes: Vec<Cause>,
    /// For a pod that budgets were asked about: those budgets, as they stand afterwards.
    pub budgets: Vec<BudgetReport>,
    warnings: Vec<String>,
}

/// One reason for a denial.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    /// A hazard rule's id, or the kind of fault.
    pub reason: &'static str,
    /// The object, the field, the sum, the remedy and the rule, on one line.
    pub message: String,
    /// The path that the cluster would report.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub field: String,
}

impl Response {
    /// Whether the request may go ahead.
    pub fn allowed(&self) -> bool {
        self.code.is_none()
    }

    /// Why it is denied, on one line.
    pub fn message(&self) -> Option<String> {
        let more = self
            .causes
            .len()
            .checked_sub(REASONS_SHOWN)
            .filter(|more| *more > 0)
            .map(|more| format!("and {more} more"));
        let shown = self.causes.iter().take(REASONS_SHOWN).map(|cause| cause.message.as_str());
        self.code.map(|_| shown.chain(more.as_deref()).collect::<Vec<_>>().join(" | "))
    }

    /// What the user should know either way, within what the API server passes on.
    pub fn warnings(&self) -> Vec<String> {
        let mut room = WARNING_CHARACTERS;
        let fits = |warning: &&String| room.checked_sub(warning.chars().count()).inspect(|left| room = *left).is_some();
        let mut shown: Vec<_> = self.warnings.iter().filter(fits).cloned().collect();
        let more = self.warnings.len() - shown.len();
        shown.extend((more > 0).then(|| format!("and {more} more; `leeway check` shows them all")));
        shown
    }

    /// This verdict as the AdmissionReview that answers the request with this `uid`.
    pub fn review<'a>(&'a self, uid: &'a str) -> impl Serialize + 'a {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Review<'a> {
            api_version: &'static str,
            kind: &'static str,
            response: Body<'a>,
        }
        #[derive(Serialize)]
        struct Body<'a> {
            uid: &'a str,
            allowed: bool,
            #[serde(skip_serializing_if = "Option::is_none")]
            status: Option<Status<'a>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            warnings: Vec<String>,
        }
        #[derive(Serialize)]
        struct Status<'a> {
            code: u16,
            message: String,
            details: Details<'a>,
        }
        #[derive(Serialize)]
        struct Details<'a> {
            causes: &'a [Cause],
        }
        let status = self.code.zip(self.message()).map(|(code, message)| Status {
            code,
            message,
            details: Details { causes: &self.causes },
        });
        let response = Body { uid, allowed: self.allowed(), status, warnings: self.warnings() };
        Review { api_version: "admission.k8s.io/v1", kind: "AdmissionReview", response }
    }

    pub(super) fn refuse(&mut self, code: u16, reason: &'static str, message: String) {
        self.code.get_or_insert(code);
        self.causes.push(Cause { reason, message, field: String::new() });
    }

    pub(super) fn deny(&mut self, code: u16, finding: Finding) {
        self.code.get_or_insert(code);
        self.causes.push(Cause { reason: finding.rule, message: line(&finding), field: finding.field });
    }

    pub(super) fn warn_of(&mut self, finding: &Finding) {
        self.warnings.push(line(finding));
    }

    /// Adds warnings that the others must not crowd out.
    pub(super) fn warn_first(&mut self, warnings: impl Iterator<Item = String>) {
        self.warnings.splice(..0, warnings);
    }
}

fn line(Finding { object, field, message, hint, rule, .. }: &Finding) -> String {
    let object = object.iter().map(ToString::to_string);
    let place: String =
        object.chain((!field.is_empty()).then(|| printable(field).into_owned())).map(|part| part + ": ").collect();
    format!("{place}{message}; {hint} [{rule}]")
}
