import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.pages import PAGES
from tests.made_up import HIGH, evaluated_workspace, new_study, write_votes
from tests.servers import Server
from vvb_core.studies.management import change_reviewers
from vvb_core.studies.record import load_study

PRIVATE = [
    *PAGES,
    "_stcore/host-config",
    "assets/grid/grid.js",
    "media/x.csv",
    "grid-data",
    "grid-viewer",
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return evaluated_workspace(tmp_path_factory.mktemp("access"))


@pytest.fixture(scope="module")
def study(workspace):
    return new_study(workspace, images=4, reviewers=4, per_image=2)


@pytest.fixture(scope="module")
def server(workspace, study):
    with Server("serve", "-w", workspace.folder) as running:
        yield running


@pytest.fixture
def visitor(server):
    clients = []

    def open_link(link=None):
        clients.append(httpx.Client(base_url=server.url, trust_env=False, timeout=60))
        if link:
            assert clients[-1].get(link).status_code == 303
        return clients[-1]

    yield open_link
    for client in clients:
        client.close()


def outbox(reviewer, entry_id="a", image=0, **changes):
    question = reviewer.images[image].questions[0].id
    entries = [{"id": entry_id, "question": question, "answer": "holds"}]
    return {"reviewer": reviewer.key, "entries": entries, **changes}


def open_socket(server, client):
    cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    url = server.url.replace("http", "ws") + "/_stcore/stream"
    with connect(url, additional_headers={"Cookie": cookies}, proxy=None):
        pass


def test_only_the_organisers_link_opens_pages_and_images_also_after_a_restart(
    workspace, study, server, visitor
):
    clients = [visitor(), visitor(f"/r/{study.reviewers[0].token}")]
    clients.append(visitor(f"/r/{study.reviewers[3].token}"))
    change_reviewers(workspace, "pilot", "revoke", "R4")
    organiser, image = visitor(server.link), f"images/{study.images[0].sha256}/full"
    for first, client in zip(["studies", image, "grid"], clients, strict=True):
        server.kill()
        server.start()
        assert {client.get(path).status_code for path in [first, *PRIVATE, image]} == {403}
        assert client.get("/review/x/../../" + image).status_code == 403
        assert client.get("/guide/anything").status_code == 404
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(server, client)
    assert [organiser.get(path).status_code for path in ("studies", image)] == [200, 200]
    open_socket(server, organiser)
    assert clients[2].get(f"/r/{study.reviewers[3].token}").status_code == 403
    assert clients[2].get(f"/review/{study.reviewers[3].key}/plan").status_code == 403
    assert visitor().get(f"/open/{study.reviewers[0].token}").status_code == 403


def test_a_reviewer_reaches_only_their_own_screens_and_images(study, visitor):
    me, other = study.reviewers[:2]
    client, own = visitor(f"/r/{me.token}"), f"/review/{me.key}"
    statuses = {
        i.key: client.get(f"{own}/pictures/{i.key}/screen").status_code for i in study.images
    }
    assert {key for key, status in statuses.items() if status == 200} == {i.key for i in me.images}
    assert set(statuses.values()) == {200, 404}
    assert client.get(f"/review/{other.key}/plan").status_code == 403
    assert client.post(f"/review/{other.key}/judgments", json=outbox(other)).status_code == 403
    assert client.post(f"{own}/judgments", json=outbox(other)).status_code == 403


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"headers": {"Origin": "http://elsewhere.example"}}, 403),
        ({"headers": {"Origin": "null"}}, 403),
        ({"headers": {"Sec-Fetch-Site": "same-site"}}, 403),
        ({"headers": {"Content-Type": "text/plain"}}, 403),
        ({"content": b" " * 1_000_001}, 413),
        ({"content": iter([b" " * 600_000] * 2)}, 413),
        ({"content": b"{"}, 400),
    ],
)
def test_cross_site_oversized_and_garbled_posts_are_refused(
    workspace, study, visitor, options, status
):
    me = study.reviewers[1]
    response = visitor(f"/r/{me.token}").post(
        f"/review/{me.key}/judgments",
        content=options.get("content", json.dumps(outbox(me))),
        headers={"Content-Type": "application/json", **options.get("headers", {})},
    )
    assert response.status_code == status
    assert not load_study(workspace, "pilot").reviewers[1].judgments


def test_looking_at_the_open_link_uses_up_no_seat(workspace, visitor):
    token = new_study(workspace, "open", open_link=True).open_token
    assert visitor().get(f"/join/{token}").status_code == 200
    assert not any(each.seated_at for each in load_study(workspace, "open").reviewers)


def test_a_new_link_and_the_presenters_link_are_their_own(workspace, study, server, visitor, serve):
    organiser = visitor(server.link)
    presenting = serve("serve", "--present", "-w", workspace.folder)
    presenter = visitor(presenting.link)
    assert [presenter.get(url).status_code for url in (presenting.url, server.url)] == [200, 403]
    assert presenter.get(f"{presenting.url}/r/{study.reviewers[0].token}").status_code == 503
    serve("serve", "--new-link", "-w", workspace.folder)
    assert organiser.get("/").status_code == 403
    server.kill()
    server.start()


def test_import_export_and_report_succeed_while_people_answer(tmp_path, serve, visitor, vvb):
    workspace = evaluated_workspace(tmp_path / "w")
    url = serve("serve", "-w", workspace.folder).url
    busy = new_study(workspace, "busy")
    votes = write_votes(tmp_path / "votes.json.gz", {"new__s__en_us__none": ([HIGH], [])})
    commands = [
        ("import", votes),
        ("study", "judgments", "busy", "--out", "answers.csv"),
        ("study", "report", "busy", "--json"),
    ]
    clients = {each.key: visitor(f"{url}/r/{each.token}") for each in busy.reviewers}
    sent = 0
    with ThreadPoolExecutor(3) as pool:
        running = [pool.submit(vvb, *command, "-w", workspace.folder) for command in commands]
        while not all(each.done() for each in running):
            for me in busy.reviewers:
                reply = clients[me.key].post(
                    f"{url}/review/{me.key}/judgments", json=outbox(me, f"e{sent}")
                )
                assert reply.json()["stored"] == [f"e{sent}"]
                sent += 1
    assert all(each.result() for each in running)
    vvb("study", "judgments", "busy", "--history", "--out", "all.csv", "-w", workspace.folder)
    assert len((tmp_path / "all.csv").read_text(encoding="utf-8").splitlines()) == sent + 1


def test_a_port_in_use_is_named(workspace, server, vvb):
    refusal = vvb("serve", "--port", server.port, "-w", workspace.folder, expect=2)
    assert f"port {server.port}" in refusal.stderr
