//! PodDisruptionBudgets, valid or not, and the API server's verdict on them.

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use test_cluster::{Api, collection_path, object_path};

use crate::case::{Case, fields, request, trimmed};
use crate::dice::Dice;

/// Sends one generated create or update, as a dry run.
pub fn ask(api: &Api, seed: u64) -> Result<Case> {
    let mut dice = Dice::new(!seed);
    let name = format!("budget-{seed}");
    let old = dice.percent(30).then(|| api.create(&budget("default", &name, Author::careful(&mut dice).spec())));
    let old = old.transpose()?.map(trimmed);
    let mut author = Author { slips: dice.pick(&[0, 5, 10, 10, 30]), dice: &mut dice };
    let mut object = budget("default", &name, author.spec());
    author.add_metadata(&mut object["metadata"]);

    let (method, path) = if let Some(old) = &old {
        object["metadata"]["resourceVersion"] = old["metadata"]["resourceVersion"].clone();
        ("PUT", object_path(old)?)
    } else {
        author.rename(&mut object["metadata"]);
        ("POST", collection_path(&object)?)
    };
    let reply = api.send(method, &format!("{path}?dryRun=All"), &object)?;
    ensure!(matches!(reply.code, 200 | 201 | 400 | 422), "{object} got {}", reply.body);
    let mut expect = json!({"allowed": reply.is_success()});
    if reply.code == 422 {
        expect["fields"] = json!(fields(&reply.body));
    }
    let resource = json!({"group": "policy", "version": "v1", "resource": "poddisruptionbudgets"});
    Ok(Case::admit(format!("spec-seed-{seed}"), Vec::new(), request(resource, &object, old.as_ref()), expect))
}

pub fn budget(namespace: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({"name": name, "namespace": namespace});
    json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": metadata, "spec": spec})
}

/// Writes budgets over the labels that the generated pods have.
pub struct Author<'a> {
    dice: &'a mut Dice,
    /// The chance, in percent, that any one value is odd. An odd value need not be invalid.
    slips: u8,
}

impl<'a> Author<'a> {
    pub fn careful(dice: &'a mut Dice) -> Self {
        Self { dice, slips: 0 }
    }

    pub fn spec(&mut self) -> Value {
        let mut spec = json!({"selector": self.selector()});
        for key in ["minAvailable", "maxUnavailable"] {
            if self.slips() {
                spec[key] = self.limit();
            }
        }
        if self.dice.percent(95) {
            spec[self.dice.pick(&["minAvailable", "maxUnavailable"])] = self.limit();
        }
        spec["unhealthyPodEvictionPolicy"] =
            self.either(json!([null, null, "IfHealthyBudget", "AlwaysAllow"]), json!(["", "alwaysAllow", "Never", 1]));
        spec
    }

    fn slips(&mut self) -> bool {
        self.dice.percent(self.slips)
    }

    fn either(&mut self, usual: Value, odd: Value) -> Value {
        let choices = if self.slips() { odd } else { usual };
        self.dice.one_of(choices)
    }

    fn limit(&mut self) -> Value {
        let (count, share) = (self.dice.up_to(5), format!("{}%", self.dice.up_to(100)));
        let usual = json!([count, count, count, 1, 1, share, share, share, "0%", "100%", "050%", i32::MAX]);
        let odd = json!([
            -1,
            i32::MIN,
            2_147_483_648_u32,
            1.5,
            true,
            null,
            [],
            {},
            "",
            "%",
            "2",
            "-1",
            "101%",
            "256%",
            "-0%",
            "+5%",
            "12.5%",
            " 5%",
            "5 %",
            "5%%",
            "5%\n",
            "٥%",
            "1e1%",
            "0x1%",
            "0000000000000000000000100%",
            "9223372036854775808%",
            "18446744073709551617%"
        ]);
        self.either(usual, odd)
    }

    fn selector(&mut self) -> Value {
        match self.dice.up_to(19) {
            0 => self.either(json!([null]), json!(["app=web", []])),
            1..=4 => json!({}),
            5..=11 => json!({"matchLabels": self.labels()}),
            12..=17 => json!({"matchExpressions": self.requirements()}),
            _ => json!({"matchLabels": self.labels(), "matchExpressions": self.requirements()}),
        }
    }

    fn labels(&mut self) -> Map<String, Value> {
        (0..self.dice.pick(&[0, 1, 1, 1, 1, 1, 2])).map(|_| (self.key(), self.value())).collect()
    }

    fn requirements(&mut self) -> Value {
        (0..self.dice.pick(&[0, 1, 1, 1, 1, 2, 3])).map(|_| self.requirement()).collect()
    }

    fn requirement(&mut self) -> Value {
        let operator =
            self.either(json!(["In", "NotIn", "Exists", "DoesNotExist"]), json!(["", null, "in", "Gt", "Equals"]));
        let values = if (operator == "In" || operator == "NotIn") != self.slips() {
            (0..=self.dice.up_to(2)).map(|_| self.value()).collect()
        } else {
            self.dice.one_of(json!([null, []]))
        };
        if self.slips() && self.slips() {
            return self.dice.one_of(json!([null, {}, "app"]));
        }
        json!({"key": self.key(), "operator": operator, "values": values})
    }

    fn key(&mut self) -> String {
        match self.dice.up_to(2) {
            _ if !self.slips() => self.dice.pick(&["app", "app", "app", "example.com/tier"]).to_owned(),
            0 => self.word(),
            1 => format!("{}/{}", self.word(), self.word()),
            _ => self.dice.pick(&["a/b/c", "/", "kubernetes.io/name", "Example.com/a"]).to_owned(),
        }
    }

    fn value(&mut self) -> Value {
        let odd = self.word();
        self.either(json!(["web", "web", "web", "web", "db", ""]), json!([odd, odd, odd, odd, odd, odd, null, 1]))
    }

    /// Something near the edge of what names allow.
    fn word(&mut self) -> String {
        if self.dice.percent(25) {
            return "a".repeat(self.dice.pick(&[63, 64, 253, 254]));
        }
        self.dice
            .several(0, 4, |dice| dice.pick(&['a', 'a', 'a', 'z', '0', 'A', '-', '_', '.', '.', ' ', 'é', '%', '\n']))
    }

    fn add_metadata(&mut self, metadata: &mut Value) {
        for key in ["labels", "annotations"] {
            if self.dice.percent(30) {
                metadata[key] = self.labels().into();
            }
        }
        if self.slips() {
            let finalizers = (0..=self.dice.up_to(2))
                .map(|_| json!([self.key(), "example.com/keep", "orphan", "foregroundDeletion"]))
                .collect::<Vec<_>>();
            metadata["finalizers"] = finalizers.into_iter().map(|choices| self.dice.one_of(choices)).collect();
        }
        if self.slips() {
            metadata["ownerReferences"] = (0..=self.dice.up_to(2)).map(|number| self.owner(number)).collect();
        }
    }

    fn owner(&mut self, number: u8) -> Value {
        json!({
            "apiVersion": self.either(json!(["v1", "apps/v1"]), json!(["", "apps/", "/v1", "a/b/c"])),
            "kind": self.either(json!(["Deployment"]), json!(["", "Event"])),
            "name": self.either(json!(["web"]), json!(["", null])),
            "uid": self.either(json!([format!("uid-{number}")]), json!(["", null])),
            "controller": self.dice.one_of(json!([true, false, null])),
        })
    }

    fn rename(&mut self, metadata: &mut Value) {
        for key in ["name", "generateName"] {
            if self.slips() {
                let word = self.word();
                metadata[key] = self.dice.one_of(json!([word, word, word, "", null, ".", "..", "a/b"]));
            }
        }
    }
}
