"""An app on the generated Python client: it gives matrices, and reads the result."""

import json
import sys

import halfsplit_client as client

url, key = sys.argv[1:]


def calling_with(token):
    return client.ApiClient(client.Configuration(url, access_token=token))


apps, reports = client.AppsApi(calling_with(key)), client.ReportsApi(calling_with(key))
opened = apps.open_app_session(
    client.NewAppSession(user_id="python", instrument="matrices", age_years=30, tutorial=False)
)
device = client.SessionsApi(calling_with(opened.token))
state = device.get_next_item(opened.id)
while state.item:
    state = device.submit_step(opened.id, state.seq, client.Step(elapsed_ms=9000, choice=0)).next
changed = {it.id: it for it in apps.list_app_sessions().items}
found = {
    "id": str(opened.id),
    "scores": [reports.get_report(opened.id).score.value, changed[opened.id].score.value],
    "pdf": bytes(reports.get_report_pdf(opened.id))[:4].decode(),
}
print(json.dumps(found))
