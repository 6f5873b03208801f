# tests/cluster/tests/gatekeeper.rs runs this. It sends a running server the key that the template makes for each of
# `data.reviews`, and puts what came back in `data.exchanges`.
package leeway_test

import data.leeway

now := 1893456000000000000

# The key that the template makes for each review.
keys[name] := key if {
	some name, review in data.reviews
	key := leeway.key with input.review as review with time.now_ns as now
}

# A ProviderResponse, as Gatekeeper hands it to a template.
as_seen(exchange) := {
	"responses": [[item.key, item.value] | some item in exchange.body.response.items; not item.error],
	"errors": [[item.key, item.error] | some item in exchange.body.response.items],
	"status_code": exchange.status,
	"system_error": object.get(exchange.body.response, "systemError", ""),
}

provider(request) := as_seen(data.exchanges[name]) if {
	some name, key in data.keys
	request == {"provider": "leeway", "keys": [key]}
}

messages(name, parameters) := {violation.msg | some violation in found} if {
	found := leeway.violation with input as {"review": data.reviews[name], "parameters": parameters}
		with time.now_ns as now
		with external_data as provider
}

messages_on(reply) := {violation.msg | some violation in found} if {
	found := leeway.violation with input.review as data.reviews.sound with leeway.reply as reply
}

is_only(found, part) if {
	count(found) == 1
	some message in found
	contains(message, part)
}

test_a_sound_budget_passes if {
	messages("sound", {}) == set()
	messages("sound", {"report": "warnings"}) == set()
}

test_a_denial_is_a_violation if {
	is_only(messages("blocking", {}), "[budget-blocks-eviction]")
	messages("blocking", {"report": "warnings"}) == set()
}

test_a_warning_is_a_violation_only_where_warnings_are_reported if {
	messages("tight", {"report": "denials"}) == set()
	is_only(messages("tight", {"report": "warnings"}), "[budget-blocks-eviction]")
}

test_an_audit_is_judged_as_a_creation if is_only(messages("audited", {}), "[budget-blocks-eviction]")

test_an_error_for_the_key_is_a_violation if is_only(messages("malformed", {}), "gave no verdict: the key is not")

test_a_system_error_is_a_violation if {
	is_only(messages_on(as_seen(data.exchanges.refused)), "gave no verdict: the body is not a ProviderRequest")
}

test_an_unreachable_provider_is_a_violation if {
	reply := {"responses": null, "errors": null, "status_code": 500, "system_error": "connection refused"}
	is_only(messages_on(reply), "gave no verdict: connection refused")
}

test_an_empty_reply_is_a_violation if {
	is_only(messages_on({"responses": [], "errors": [], "status_code": 200, "system_error": ""}), "its reply is empty")
}

test_a_later_request_has_another_key if {
	later := leeway.key with input.review as data.reviews.audited with time.now_ns as now + 1000
	later != data.keys.audited
}
