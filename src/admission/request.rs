//! An AdmissionRequest, borrowed from its JSON.

use std::borrow::Cow;

use serde::Deserialize;

use super::query::without_managed_fields;
use crate::model::Kind;
use crate::report::ObjectName;
use crate::value::Value;

/// An AdmissionReview, as the API server sends it.
#[derive(Debug, Deserialize)]
pub struct Review<'a> {
    /// What it asks.
    #[serde(borrow)]
    pub request: Request<'a>,
}

/// The fields of an AdmissionRequest that decide something.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    /// What the response must repeat.
    #[serde(borrow, default)]
    pub uid: Cow<'a, str>,
    #[serde(borrow)]
    pub(super) operation: Cow<'a, str>,
    #[serde(borrow)]
    kind: Type<'a>,
    #[serde(borrow, default)]
    resource: Option<Type<'a>>,
    #[serde(borrow, default)]
    sub_resource: Option<Borrowed<'a>>,
    #[serde(borrow, default)]
    namespace: Option<Borrowed<'a>>,
    #[serde(borrow, default)]
    name: Option<Borrowed<'a>>,
    #[serde(borrow, default)]
    user_info: Option<User<'a>>,
    #[serde(default, deserialize_with = "without_managed_fields")]
    pub(super) object: Value,
    #[serde(default, deserialize_with = "without_managed_fields")]
    pub(super) old_object: Value,
}

/// serde borrows into a `Cow` only where that is the field's whole type.
#[derive(Debug, Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

/// A kind or a resource, with its group.
#[derive(Debug, Deserialize)]
struct Type<'a> {
    #[serde(borrow, default)]
    group: Option<Borrowed<'a>>,
    #[serde(borrow, default, alias = "resource")]
    kind: Option<Borrowed<'a>>,
}

#[derive(Debug, Deserialize)]
struct User<'a> {
    #[serde(borrow, default)]
    username: Option<Borrowed<'a>>,
}

fn text<'a>(field: &'a Option<Borrowed>) -> &'a str {
    field.as_ref().map_or("", |text| &text.0)
}

impl<'a> Request<'a> {
    /// What a user would send to create an object, or to update `old`.
    pub(super) fn made_up(kind: Kind, name: &'a ObjectName, object: Value, old: Option<Value>) -> Self {
        let borrowed = |text: &'a str| Some(Borrowed(text.into()));
        Self {
            uid: Cow::default(),
            operation: if old.is_some() { "UPDATE" } else { "CREATE" }.into(),
            kind: Type { group: borrowed(kind.group()), kind: borrowed(kind.name()) },
            resource: None,
            sub_resource: None,
            namespace: borrowed(&name.namespace),
            name: borrowed(&name.name),
            user_info: None,
            object,
            old_object: old.unwrap_or_default(),
        }
    }
}

impl Request<'_> {
    /// The kind of the object that it is about. For a subresource that is not the kind of its body.
    pub(super) fn subject(&self) -> Kind {
        match (self.sub_resource(), &self.resource) {
            ("", _) | (_, None) => Kind::in_group(text(&self.kind.group), text(&self.kind.kind)),
            (_, Some(resource)) => Kind::all()
                .find(|kind| kind.plural() == text(&resource.kind) && kind.group() == text(&resource.group))
                .unwrap_or(Kind::Irrelevant),
        }
    }

    pub(super) fn sub_resource(&self) -> &str {
        text(&self.sub_resource)
    }

    pub(crate) fn namespace(&self) -> &str {
        self.or_from_metadata(&self.namespace, "namespace").unwrap_or("default")
    }

    pub(super) fn name(&self) -> &str {
        self.or_from_metadata(&self.name, "name").unwrap_or_default()
    }

    fn or_from_metadata<'a>(&'a self, field: &'a Option<Borrowed>, key: &str) -> Option<&'a str> {
        let written = [&self.object, &self.old_object].into_iter().map(|object| object.get("metadata").get(key).str());
        std::iter::once(text(field)).chain(written).find(|text| !text.is_empty())
    }

    pub(super) fn user(&self) -> &str {
        self.user_info.as_ref().map_or("", |user| text(&user.username))
    }
}
