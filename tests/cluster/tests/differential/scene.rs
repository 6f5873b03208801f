//! A namespace of workloads, pods and budgets, and what the controller and the eviction API make of it.

use anyhow::Result;
use serde_json::{Map, Value, json};
use test_cluster::{Api, ControlPlane, eventually, object_path};

use crate::case::{Case, numbers, request, trimmed};
use crate::dice::Dice;
use crate::specs::{Author, budget};

const EVICTIONS: usize = 2;

/// What has been created for one seed.
pub struct Scene {
    namespace: String,
    /// The pods and their owners.
    objects: Vec<Value>,
    budgets: Vec<Value>,
    dice: Dice,
}

/// Fills a namespace.
pub struct Builder<'a> {
    api: &'a Api,
    namespace: &'a str,
    objects: Vec<Value>,
    pub dice: Dice,
}

impl Builder<'_> {
    /// Creates an object and sets its status. Some are then deleted, and held by a finalizer.
    pub fn store(&mut self, mut object: Value, status: Option<Value>) -> Result<Value> {
        let is_deleted = self.dice.percent(7);
        object["metadata"]["namespace"] = self.namespace.into();
        object["metadata"]["finalizers"] = json!(is_deleted.then_some(["example.com/keep"]));
        let (mut stored, path) = (self.api.create(&object)?, object_path(&object)?);
        if let Some(status) = status {
            stored["status"] = status;
            stored = self.api.send("PUT", &format!("{path}/status"), &stored)?.success()?;
        }
        if is_deleted {
            self.api.send("DELETE", &path, &Value::Null)?.success()?;
            stored = self.api.get(&path)?;
        }
        self.objects.push(trimmed(stored.clone()));
        Ok(stored)
    }

    fn workload_with_pods(&mut self, name: &str) -> Result<()> {
        let size = self.dice.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 5, 7]);
        let owners = self.owners(name, size)?;
        // The controller trusts a uid that it has already counted, and meets the pods in no set order. So it has one
        // answer only if all the pods of an owner refer to it alike.
        let references: Vec<_> = owners.iter().map(|owner| self.references(owner, 20)).collect();
        let labels = self.labels();
        for number in 0..size {
            let metadata = json!({
                "name": format!("{name}-{number}"),
                "labels": if self.dice.percent(10) { self.labels() } else { labels.clone() },
                "ownerReferences": self.dice.pick(&references),
            });
            let spec = json!({"nodeName": "node", "containers": [{"name": "app", "image": "app"}]});
            let status = self.pod_status();
            self.store(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}), status)?;
        }
        Ok(())
    }

    fn labels(&mut self) -> Map<String, Value> {
        let keys =
            [("app", 90), ("example.com/tier", 50)].map(|(key, chance)| self.dice.percent(chance).then_some(key));
        keys.into_iter()
            .flatten()
            .map(|key| (key.into(), self.dice.pick(&["web", "web", "web", "db", ""]).into()))
            .collect()
    }

    /// The phase and the readiness vary apart, since the controller reads only one and an eviction both.
    fn pod_status(&mut self) -> Option<Value> {
        let (phase, ready) = match self.dice.up_to(19) {
            0 => return None,
            1..=3 => ("Running", "False"),
            4..=6 => (
                self.dice.pick(&["Pending", "Running", "Succeeded", "Failed", "Unknown"]),
                self.dice.pick(&["True", "False", "Unknown", "true"]),
            ),
            _ => ("Running", "True"),
        };
        let conditions = json!([{"type": "ContainersReady", "status": "True"}, {"type": "Ready", "status": ready}]);
        Some(json!({"phase": phase, "conditions": conditions}))
    }
}

impl Scene {
    pub fn create(cluster: &ControlPlane, seed: u64) -> Result<Self> {
        let (api, namespace) = (cluster.api(), format!("seed-{seed}"));
        cluster.create_namespace(&namespace)?;
        let mut builder = Builder { api, namespace: &namespace, objects: Vec::new(), dice: Dice::new(seed) };
        for name in ["a", "b", "c"].into_iter().take(builder.dice.pick(&[1, 1, 1, 2, 2, 3])) {
            builder.workload_with_pods(name)?;
        }
        let Builder { objects, mut dice, .. } = builder;
        let names = ["first", "second"].into_iter().take(dice.pick(&[1, 1, 1, 2]));
        let budgets = names.map(|name| api.create(&budget(&namespace, name, Author::careful(&mut dice).spec())));
        Ok(Self { budgets: budgets.collect::<Result<_>>()?, namespace, objects, dice })
    }

    /// The status of each budget, and some evictions as dry runs.
    pub fn ask(&self, api: &Api) -> Result<Vec<Case>> {
        let (mut dice, mut cases, mut budgets) = (self.dice.clone(), Vec::new(), Vec::new());
        for (number, created) in self.budgets.iter().enumerate() {
            let (mut given, mut stored) = (trimmed(created.clone()), synced(api, created)?);
            let is_revised = dice.percent(25);
            if is_revised {
                given = self.revise(api, &mut dice, stored)?;
                stored = synced(api, created)?;
            }
            let has_failed = stored["status"]["conditions"][0]["reason"] == "SyncFailed";
            let expect = if has_failed { json!({"fails": true}) } else { numbers(&stored["status"]) };
            cases.push(Case::budget(format!("status-{}-{number}", self.namespace), self.with(&[given]), expect));
            // Without a stored status, leeway must work out the same one from the pods.
            if !is_revised && dice.percent(50) {
                stored["status"].take();
            }
            budgets.push(stored);
        }
        for number in 0..EVICTIONS {
            let name = if dice.percent(2) { "gone" } else { dice.pick(&self.pods()) };
            if !name.is_empty() {
                cases.push(self.evict(api, name, &budgets, number)?);
            }
        }
        Ok(cases)
    }

    /// Gives a budget another spec, and records pods as disrupted, long ago or not yet.
    fn revise(&self, api: &Api, dice: &mut Dice, mut budget: Value) -> Result<Value> {
        let path = object_path(&budget)?;
        budget["spec"] = Author::careful(dice).spec();
        api.send("PUT", &path, &budget)?.success()?;
        let names = [self.pods(), vec!["gone"]].concat();
        let times = json!(["2020-01-01T00:00:00Z", "2099-01-01T00:00:00Z"]);
        let disrupted: Value = dice.several(0, 3, |dice| (dice.pick(&names), dice.one_of(times.clone())));
        // The controller puts the condition back once it has seen all this.
        let status = json!({"status": {"disruptedPods": disrupted, "conditions": null}});
        Ok(trimmed(api.patch(&format!("{path}/status"), &status)?))
    }

    fn evict(&self, api: &Api, pod: &str, budgets: &[Value], number: usize) -> Result<Case> {
        let Self { namespace, .. } = self;
        let metadata = json!({"name": pod, "namespace": namespace});
        let eviction = json!({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": metadata});
        let reply =
            api.send("POST", &format!("/api/v1/namespaces/{namespace}/pods/{pod}/eviction?dryRun=All"), &eviction)?;
        let mut request = request(json!({"group": "", "version": "v1", "resource": "pods"}), &eviction, None);
        request["subResource"] = "eviction".into();
        let expect = json!({"allowed": reply.is_success(), "code": reply.code});
        Ok(Case::admit(format!("eviction-{namespace}-{number}"), self.with(budgets), request, expect))
    }

    fn pods(&self) -> Vec<&str> {
        let pods = self.objects.iter().filter(|object| object["kind"] == "Pod");
        pods.filter_map(|pod| pod["metadata"]["name"].as_str()).collect()
    }

    fn with(&self, budgets: &[Value]) -> Vec<Value> {
        [budgets, &self.objects].concat()
    }
}

/// The budget once the controller has had its say. Even a failure leaves a condition.
fn synced(api: &Api, budget: &Value) -> Result<Value> {
    eventually("the disruption controller", || {
        let stored = api.get(&object_path(budget)?)?;
        Ok(stored["status"]["conditions"].is_array().then(|| trimmed(stored)))
    })
}
