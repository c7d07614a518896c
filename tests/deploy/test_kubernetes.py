"""The manifests against Kubernetes's schemas and against each other. No cluster is involved."""

import os
import shlex
import shutil
import subprocess

import kubernetes_validate
import pytest
import yaml
from typer.main import get_command

from halfsplit_api import cli
from halfsplit_api.base.settings import Settings
from halfsplit_api.operations.maintenance.archive import Archive
from halfsplit_api.startup import prepare_database
from tests.needs import ROOT, need
from tests.servers import HALFSPLIT, environment

SECRET = {
    "database-url": "postgresql://halfsplit@db.example.org/halfsplit",
    "secret-key": "k" * 32,
    "service-token": "t" * 32,
    "metrics-token": "m" * 32,
    "backup-passphrase": "a long $passphrase",
}


@pytest.fixture(scope="module")
def manifests():
    need(shutil.which("kustomize"), "kustomize")
    built = subprocess.check_output(["kustomize", "build", ROOT / "deploy/kubernetes"])
    return list(yaml.safe_load_all(built))


def of_kind(manifests, *kinds):
    return {each["metadata"]["name"]: each["spec"] for each in manifests if each["kind"] in kinds}


@pytest.fixture(scope="module")
def pods(manifests):
    return {
        name: (spec["jobTemplate"]["spec"] if "jobTemplate" in spec else spec)["template"]
        for name, spec in of_kind(manifests, "Deployment", "Job", "CronJob").items()
    }


def variables(manifests, container, secret=SECRET):
    maps = {each["metadata"]["name"]: each["data"] for each in manifests if "data" in each}
    found = {}
    for source in container.get("envFrom", ()):
        found |= maps[source["configMapRef"]["name"]]
    for each in container["env"]:
        found[each["name"]] = each.get("value") or secret[each["valueFrom"]["secretKeyRef"]["key"]]
    return found


def test_every_manifest_fits_the_strict_schema(manifests):
    for manifest in manifests:
        kubernetes_validate.validate(manifest, "1.33", strict=True)
    misspelt = {**manifests[-1], "spec": {"podSelecter": {}}}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, "1.33", strict=True)


def test_every_pod_is_confined_and_has_a_command_and_settings_that_exist(
    manifests, pods, monkeypatch
):
    assert set(pods) == {"api", "engine", "reporting", "migrate", "backup"}
    for name, pod in pods.items():
        [container] = pod["spec"]["containers"]
        assert container["securityContext"]["runAsNonRoot"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        given = variables(manifests, container)
        assert ("HALFSPLIT_SECRET_KEY" in given) == (name not in ("engine", "reporting"))
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", given)
            settings = Settings()
        assert len(settings.model_fields_set) == len(given.keys() - {"PASSPHRASE"})
        if name != "backup":
            command, *options = container["args"]
            get_command(cli.app).commands[command].make_context(command, list(options))
        if name in of_kind(manifests, "Service"):
            [port] = container["ports"]
            assert options[-2:] == ["--port", str(port["containerPort"])]
            assert pod["spec"]["terminationGracePeriodSeconds"] > settings.drain_seconds + 20


def test_the_api_finds_both_services_and_each_has_replicas(manifests, pods):
    given = variables(manifests, pods["api"]["spec"]["containers"][0])
    scalers = of_kind(manifests, "HorizontalPodAutoscaler")
    for host, service in of_kind(manifests, "Service").items():
        name = service["selector"]["app"]
        assert (service.get("clusterIP") == "None") == (name == "engine")
        assert service["selector"] == pods[name]["metadata"]["labels"]
        assert (scalers[name]["scaleTargetRef"]["name"], scalers[name]["minReplicas"]) == (name, 2)
        if name != "api":
            url = f"http://{host}:{service['ports'][0]['port']}"
            assert given[f"HALFSPLIT_{name.upper()}_URL"] == url


async def test_the_scheduled_backup_prunes_only_after_it_has_written(manifests, pods, tmp_path):
    secret = SECRET | {"database-url": f"sqlite:///{tmp_path}/data.db"}
    [container] = pods["backup"]["spec"]["containers"]
    program, stale = tmp_path / "halfsplit", tmp_path / "stale.backup"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(HALFSPLIT)} "$@"\n')
    program.chmod(0o700)
    stale.touch()
    os.utime(stale, (0, 0))
    env = environment() | variables(manifests, container, secret)
    env["PATH"] = f"{tmp_path}:{env['PATH']}"

    def run():
        return subprocess.run(container["command"], env=env, cwd=tmp_path).returncode

    assert (run(), stale.exists()) == (1, True)  # There is no database yet.
    await prepare_database(
        Settings(database_url=secret["database-url"], secret_key=secret["secret-key"])
    )
    assert (run(), stale.exists()) == (0, False)
    [written] = tmp_path.glob("*.backup")
    assert next(Archive(written, secret["backup-passphrase"]).records())["secret"] == "k" * 32
