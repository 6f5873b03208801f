//! Whether Kruise believes that a pod runs what its spec says.

use super::Meta;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Consistency {
    Settled,
    /// An image is pinned by digest, and the runtime reports another.
    OtherDigest,
    /// An in-place update is under way.
    Updating,
}

impl Consistency {
    pub fn of(meta: &Meta, pod: &Value) -> Self {
        let containers = Containers {
            specs: pod.at("spec.containers").items(),
            statuses: pod.at("status.containerStatuses").items(),
        };
        let pins = || containers.specs.iter().map(|spec| (spec.get("name").str(), pinned(spec.get("image").str())));
        if pins().any(|(name, pin)| pin.is_some() && pin != pinned(containers.image_id(name))) {
            Self::OtherDigest
        // Where every image is pinned, Kruise looks no further.
        } else if pins().all(|(_, pin)| pin.is_some())
            || (containers.updated(meta) && containers.sidecars_updated(meta))
        {
            Self::Settled
        } else {
            Self::Updating
        }
    }
}

/// An image's name without its tag or digest.
pub(crate) fn repository(image: &str) -> &str {
    let name = image.split_once('@').map_or(image, |(name, _)| name);
    name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(name, |(repository, _)| repository)
}

/// The repository and the digest of an image that has one.
fn pinned(image: &str) -> Option<(&str, &str)> {
    let (_, digest) = image.split_once('@')?;
    let (_, hex) = digest.split_once(':')?;
    (hex.len() >= 32 && hex.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| (repository(image), digest))
}

struct Containers<'a> {
    specs: &'a [Value],
    statuses: &'a [Value],
}

fn named<'a>(containers: &'a [Value], name: &str) -> Option<&'a Value> {
    containers.iter().find(|container| container.get("name").str() == name)
}

impl Containers<'_> {
    fn image_id(&self, name: &str) -> &str {
        let id = named(self.statuses, name).map_or("", |status| status.get("imageID").str());
        id.split_once("://").map_or(id, |(_, id)| id)
    }

    /// Whether a container has left the image that it had `before` an update; nothing if it has no status.
    fn has_moved_on(&self, name: &str, before: &Value) -> Option<bool> {
        let status = named(self.statuses, name)?;
        let (wanted, running) =
            (named(self.specs, name).map_or("", |spec| spec.get("image").str()), status.get("image").str());
        let runs_wanted =
            running == wanted || (!wanted.contains(':') && running.strip_suffix(":latest") == Some(wanted));
        Some(runs_wanted || status.get("imageID").str() != before.get("imageID").str())
    }

    fn updated(&self, meta: &Meta) -> bool {
        // Early releases wrote these keys without a prefix.
        let annotation =
            |key: &str| meta.annotation(key).or_else(|| meta.annotation(key.strip_prefix("apps.kruise.io/")?));
        if annotation("apps.kruise.io/inplace-update-grace").is_some() {
            return false;
        }
        let Some(state) = annotation("apps.kruise.io/inplace-update-state") else { return true };
        let Ok(state @ (Value::Map(_) | Value::Null)) = state.parse::<Value>() else { return false };
        let batches = ["nextContainerImages", "nextContainerRefMetadata", "nextContainerResources"];
        let awaits_env = state.get("updateEnvFromMetadata").is_true()
            && meta.annotation("apps.kruise.io/runtime-containers-meta").is_none();
        batches.iter().all(|batch| state.get(batch).entries().is_empty())
            && !awaits_env
            && state
                .get("lastContainerStatuses")
                .entries()
                .iter()
                .all(|(name, before)| self.has_moved_on(name, before) == Some(true))
    }

    /// Only injected containers are ever named in this state, so their marker variable need not be read.
    fn sidecars_updated(&self, meta: &Meta) -> bool {
        let sets = meta.annotation("kruise.io/sidecarset-injected-list").filter(|sets| !sets.is_empty());
        let Some((sets, states)) = sets.zip(meta.annotation("kruise.io/sidecarset-inplace-update-state")) else {
            return true;
        };
        let Ok(states) = states.parse::<Value>() else { return false };
        let mut earlier = sets.split(',').flat_map(|set| states.get(set).get("lastContainerStatuses").entries());
        earlier.all(|(name, before)| self.has_moved_on(name, before) != Some(false))
    }
}
