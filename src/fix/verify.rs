//! Tries a remedy on the object's own text, and runs the checks again on what that reads as.

use super::text::{Editor, Obstacle, spliced};
use crate::field::Step;
use crate::model::{Cluster, Extent, Kind, Object};
use crate::report::{Finding, Fix, Gaps, Locator, Severity, TextEdit};
use crate::rules::{Edit, Remedy, Scope};
use crate::validate::{Context, Validator};
use crate::value::{Text, Value};

/// Each try reads the whole document again, which for a long `List` would add up.
const LONGEST_DOCUMENT: usize = 256 << 10;

/// What a check finds, as far as it matters here: a rule, an object, and for a fault its field.
type Mark = (&'static str, Kind, Text, String);

/// Gives `finding`, which is about `subject`, the first of the remedies that cures it and brings no other finding.
pub(crate) fn offer(
    finding: &mut Finding,
    remedies: &[Remedy],
    subject: &Object,
    scope: &Scope,
    locator: &mut Locator,
) {
    // A snapshot is no place for edits: its objects are kept somewhere else.
    for remedy in remedies.iter().filter(|remedy| !remedy.object.is_stored()) {
        match attempt(remedy, locator) {
            Some(Ok((fix, edited))) if cures(finding, edited.clone(), subject, scope) => {
                (finding.fix, finding.fix_withheld) = (Some(fix), None);
                return;
            }
            Some(Err(Obstacle::Shared)) => {
                finding.fix_withheld = Some("an anchor shares this value with other places, which would change too")
            }
            _ => {}
        }
    }
}

fn attempt(Remedy { title, object, edits }: &Remedy, locator: &mut Locator) -> Option<Result<(Fix, Object), Obstacle>> {
    let origin = object.origin.as_ref()?;
    let source = origin.source.as_ref()?;
    let outline = Some(locator.outline(source)).filter(|outline| outline.text.len() <= LONGEST_DOCUMENT)?;
    let editor = Editor { outline: &outline, within: &origin.within, is_json: source.is_json };
    let mut splices = match edits.iter().map(|edit| editor.splices(edit)).collect::<Result<Vec<_>, _>>() {
        Ok(splices) => splices.concat(),
        Err(obstacle) => return Some(Err(obstacle)),
    };
    splices.retain(|(range, text)| outline.text.get(range.clone()) != Some(text));
    splices.sort_by_key(|(range, _)| range.start);

    let value = origin.read_from(&spliced(&outline.text, &splices))?;
    if Kind::of(value.get("apiVersion").str(), value.get("kind").str()) != object.kind() {
        return None;
    }
    let places: Vec<_> = edits.iter().flat_map(Edit::places).collect();
    if !differs_only_at(
        &origin.read_from(&outline.text)?,
        &value,
        &places.iter().map(Vec::as_slice).collect::<Vec<_>>(),
    ) {
        return None;
    }
    let edited = Object::new(object.kind(), &value, &object.namespace, Some(origin.clone()), Extent::Whole)?;
    let position = |offset| origin.start.offset_by(outline.position(offset));
    let edits = splices.into_iter().map(|(range, text)| TextEdit {
        start: position(range.start),
        end: position(range.end),
        text,
    });
    Some(Ok((Fix { title: title.clone(), file: origin.file.clone(), edits: edits.collect() }, edited)))
}

/// Text that is added after a block scalar, for one, can change that scalar's last line ends.
fn differs_only_at(before: &Value, after: &Value, paths: &[&[Step]]) -> bool {
    let agree = |step: Step, before: &Value, after: &Value| {
        let beneath: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(std::slice::from_ref(&step))).collect();
        differs_only_at(before, after, &beneath)
    };
    let (old, new) = (before.items(), after.items());
    match paths {
        [] => before == after,
        _ if paths.contains(&&[][..]) => true,
        _ => {
            let mut keys = before.entries().iter().chain(after.entries()).map(|(key, _)| key);
            keys.all(|key| agree(Step::Key(key.clone()), before.get(key), after.get(key)))
                && old.len() == new.len()
                && old.iter().zip(new).enumerate().all(|(index, (old, new))| agree(Step::Index(index), old, new))
        }
    }
}

/// Mending a fault may uncover the hazards of what was meant all along, so for a fault only faults count.
fn cures(finding: &Finding, edited: Object, subject: &Object, scope: &Scope) -> bool {
    let is_hazard = finding.severity != Severity::Invalid;
    let surroundings = scope.surroundings(subject);
    let after = marks(surroundings.iter().cloned().chain([edited]), is_hazard, scope);
    let field = if is_hazard { String::new() } else { finding.field.clone() };
    if after.contains(&(finding.rule, subject.kind(), subject.meta().name().clone(), field)) {
        return false;
    }
    after.is_empty() || after.is_subset(&marks(surroundings.into_iter(), is_hazard, scope))
}

fn marks(objects: impl Iterator<Item = Object>, with_hazards: bool, whole: &Scope) -> foldhash::HashSet<Mark> {
    let cluster = Cluster::around(objects.collect(), whole.cluster.mode, Some(whole.cluster.shared.clone()));
    let mut marks = foldhash::HashSet::default();
    for namespace in &cluster.namespaces {
        let scope = Scope::new(&cluster, namespace, whole.settings, whole.now);
        let validator = Validator::new(namespace, Context::Files, whole.settings.gates);
        for object in namespace.objects() {
            let gaps = &mut Gaps::ignored();
            let faults =
                validator.validate(&object, None, gaps).into_iter().map(|fault| (fault.rule, fault.place.field));
            let hazards = if with_hazards { scope.hazards(&object, gaps) } else { Vec::new() };
            let found = faults.chain(hazards.into_iter().map(|found| (found.rule, String::new())));
            marks.extend(found.map(|(rule, field)| (rule, object.kind(), object.meta().name().clone(), field)));
        }
    }
    marks
}
