"""A learner without a browser. It fetches the files, speaks Streamlit's protocol and asks what the board would."""

import asyncio
import gzip
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

NEAR = 0, 1, 2, 3, -1
QUIET_TIME, URGENT_TIME = 0.15, 0.03
"""As in `pages/common/host.js`, for a learner who takes over a second for a step."""
CONNECTIONS = 6
"""A browser opens so many to one server."""
BROWSER_HEADERS = (
    "Accept: */*\r\nAccept-Encoding: gzip, deflate\r\nAccept-Language: en-US,en;q=0.9\r\nConnection: keep-alive\r\n"
    "Origin: http://localhost\r\nReferer: http://localhost/\r\nUser-Agent: Mozilla/5.0 (X11; Linux x86_64)\r\n"
)


class Connection:
    """HTTP by hand, since `requests` would take more of the machine than the server does."""

    def __init__(self, address: str, cookies: dict[str, str]) -> None:
        self.server, self.cookies = urlsplit(address), cookies
        self.ends: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def ask(self, path: str, posted: bytes = b"") -> tuple[int, bytes]:
        """Like a browser, it tries again if the server has closed a connection that lay idle."""
        if self.ends:
            with suppress(asyncio.IncompleteReadError, ConnectionError):
                return await self._exchange(*self.ends, path, posted)
            self.close()
        self.ends = await asyncio.open_connection(self.server.hostname, self.server.port, limit=2**22)
        return await self._exchange(*self.ends, path, posted)

    def close(self) -> None:
        if self.ends:
            self.ends[1].close()

    async def _exchange(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, path: str, posted: bytes
    ) -> tuple[int, bytes]:
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        head = f"{'POST' if posted else 'GET'} {path} HTTP/1.1\r\nHost: {self.server.netloc}\r\nCookie: {cookies}\r\n"
        writer.write(f"{head}{BROWSER_HEADERS}Content-Length: {len(posted)}\r\n\r\n".encode() + posted)
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = [line.split(": ", 1) for line in lines]
        self.cookies |= dict(value.split(";")[0].split("=", 1) for name, value in headers if name == "set-cookie")
        return int(status.split()[1]), await reader.readexactly(int(dict(headers).get("content-length", 0)))


class Client:
    def __init__(self, address: str) -> None:
        self.address = address
        self.cookies: dict[str, str] = {}
        self.connection = Connection(address, self.cookies)
        self.errors: list[str] = []
        self.board: dict[str, Any] = {}
        self.kept: dict[str, Any] = {}
        self.widgets: dict[str, WidgetState] = {}
        """A browser sends the value of every widget on the page with each message."""
        self.ids: dict[str, str] = {}
        self.page_hashes: dict[str, str] = {}
        self.frames: dict[int, int] = {}
        """The steps that are here, each with the first of the next section."""
        self.scenes, self.cached = list[str](), dict[str, ForwardMsg]()
        self.session = self.page = self.fragment = ""
        self.moves = self.asked = self.at = 0
        self.responses: list[tuple[float, float]] = []
        """When each answer came, and the seconds from asking for it."""

    async def arrive(self, paths: Sequence[str] = ("/", "/_stcore/health")) -> None:
        """The page comes first, and then the other files side by side."""
        await self._fetch(iter(paths[:1]))
        rest = iter(paths[1:])
        await asyncio.gather(*(self._fetch(rest) for _ in paths[1 : CONNECTIONS + 1]))
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        url = f"ws{self.address.removeprefix('http')}/_stcore/stream"
        self.socket = await connect(
            url, additional_headers={"Cookie": cookies}, max_size=None, proxy=None, open_timeout=60, ping_interval=None
        )

    async def leave(self) -> None:
        self.connection.close()
        await self.socket.close()

    async def visit(self, page: str, query: str = "", *widgets: WidgetState) -> float:
        """The seconds until the page is there. On a first visit that takes a second run, after the browser's hello."""
        if page != self.page:
            self.widgets.clear()
            self.board["deck"] = None
        seconds = await self._run(page, *widgets)
        if "question" in self.kept:
            hello = json.dumps([{"event": "hello", "value": {"link": query}}])
            events = f"$$STREAMLIT_INTERNAL_KEY_{self.ids['chalktree_connect']}__events"
            seconds += await self._run(page, WidgetState(id=events, json_trigger_value=hello))
        return seconds

    async def choose(self, label: str, option: str) -> float:
        """Press a segment of a segmented control."""
        state = WidgetState(id=self.ids[label])
        state.string_array_value.data.append(option)
        return await self.visit(self.page, "", state)

    async def download(self, page: str, label: str) -> float:
        start = time.perf_counter()
        await self.visit(page, "", WidgetState(id=self.ids[label], trigger_value=True))
        await self._fetch(iter([f"/chalktree/{self.kept['ticket']}/{self.kept['news'][-1]['order']}"]))
        return time.perf_counter() - start

    async def open_menu(self, page: str, label: str) -> None:
        self.widgets[label] = WidgetState(id=self.ids[label], bool_value=True)
        await self.visit(page)

    async def step(self, forwards: int = 1) -> float:
        """The seconds until the server has answered. After the last step comes the first."""
        steps = range(self.board["first"], self.board["length"])
        before, self.at = self.at, steps[(self.at - steps.start + forwards) % len(steps)]
        if self.at < before:
            self.frames.clear()  # a second time through is measured as a first
        self.moves += 1
        seconds = await self._report()
        if self.at not in self.frames:
            self.errors.append(f"step {self.at} did not arrive")
        return seconds

    async def catch_up(self) -> None:
        """The board asks again for as long as the server has not had time for all the frames."""
        while self.board["unfinished"]:
            await asyncio.sleep(URGENT_TIME if {self.at + 1, self.at + 2} & set(self._wanted()) else QUIET_TIME)
            await self._report()

    async def upload(self, content: bytes, page: str = "data") -> float:
        await self.visit(page)
        start, message = time.perf_counter(), BackMsg()
        message.file_urls_request.session_id = self.session
        message.file_urls_request.file_names.append("table.csv")
        await self.socket.send(message.SerializeToString())
        urls = (await self._next("file_urls_response")).file_urls_response.file_urls[0]
        with requests.Session() as http:
            http.trust_env = False
            http.cookies.update(self.cookies)
            http.headers["X-Xsrftoken"] = self.cookies["_streamlit_xsrf"]
            files = {"file": ("table.csv", content)}
            (await asyncio.to_thread(http.put, self.address + urls.upload_url, files=files)).raise_for_status()
        state = WidgetState(id=self.ids["uploader"])
        state.file_uploader_state_value.uploaded_file_info.add(name="table.csv", file_id=urls.file_id, file_urls=urls)
        await self.visit(page, "", state)
        seconds = time.perf_counter() - start
        if (table := self.kept["lesson"]["table"]) and table["fits"]:  # the browser keeps a copy
            await self._fetch(iter([f"/chalktree/{self.kept['ticket']}/{table['digest']}"]))
        return seconds

    async def _fetch(self, paths: Iterator[str]) -> None:
        connection = Connection(self.address, self.cookies)
        for path in paths:
            if (status := (await connection.ask(path))[0]) != 200:
                self.errors.append(f"status {status} for {path}")
        connection.close()

    def _wanted(self) -> list[int]:
        near = dict.fromkeys([*(self.at + offset for offset in NEAR), self.frames.get(self.at, self.at)])
        return [step for step in near if self.board["first"] <= step < self.board["length"] and step not in self.frames]

    async def _report(self) -> float:
        self.asked += 1
        position = {"deck": self.board["deck"], "step": self.at, "moves": self.moves, "asked": self.asked}
        position |= {"moved": self.moves > self.board["moves"], "manner": self.board["manner"]}
        position |= {"wanted": self._wanted(), "scenes": self.scenes[-24:]}
        start, path = time.perf_counter(), f"/chalktree/{self.kept['ticket']}/step"
        status, content = await self.connection.ask(path, json.dumps(position).encode())
        if status == 200:
            self._note_frames(json.loads(gzip.decompress(content)))
            return self._answered(start)
        if status != 204:
            self.errors.append(f"status {status} for a step")
        self.widgets["board"] = WidgetState(id=self.ids["board"], json_value=json.dumps({"position": position}))
        return await self._run(self.page, fragment=self.fragment)

    async def _run(self, page: str, *widgets: WidgetState, fragment: str = "") -> float:
        self.page, message = page, BackMsg()
        state = message.rerun_script
        state.page_name, state.page_script_hash, state.fragment_id = page, self.page_hashes.get(page, ""), fragment
        state.context_info.locale, state.context_info.url = "en-US", f"{self.address}/{page}"
        state.widget_states.widgets.extend({each.id: each for each in (*self.widgets.values(), *widgets)}.values())
        state.cached_message_hashes.extend(self.cached)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while (await self._next("script_finished")).script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            pass
        return self._answered(start)

    def _answered(self, start: float) -> float:
        self.responses.append((time.monotonic(), seconds := time.perf_counter() - start))
        return seconds

    async def _next(self, kind: str) -> ForwardMsg:
        async with asyncio.timeout(600):
            while True:
                reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
                if reply.metadata.cacheable:
                    self.cached = dict([*self.cached.items(), (reply.hash, reply)][-3:])
                self._note(self.cached[reply.ref_hash] if reply.ref_hash else reply)
                if reply.WhichOneof("type") == kind:
                    return reply

    def _note(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        self.session = reply.new_session.initialize.session_id or self.session
        if reply.HasField("navigation"):
            self.page_hashes = {each.url_pathname: each.page_script_hash for each in reply.navigation.app_pages}
        elif reply.delta.add_block.HasField("popover"):
            self.ids[reply.delta.add_block.popover.label] = reply.delta.add_block.popover.id
        match element.WhichOneof("type"):
            case "exception":
                self.errors.append(element.exception.message)
            case "alert" if element.alert.format in (element.alert.ERROR, element.alert.WARNING):
                self.errors.append(element.alert.body)
            case "file_uploader":
                self.ids["uploader"] = element.file_uploader.id
            case "button":
                self.ids[element.button.label] = element.button.id
            case "button_group":
                group = element.button_group
                self.ids[group.label], self.widgets[group.label] = group.id, WidgetState(id=group.id)
                self.widgets[group.label].string_array_value.data.extend(
                    group.options[at].content for at in group.default
                )
            case "selectbox" if element.selectbox.HasField("default"):
                box = element.selectbox
                self.widgets[box.label] = WidgetState(id=box.id, string_value=box.options[box.default])
            case "bidi_component":
                self._note_component(element.bidi_component, reply.delta.fragment_id)

    def _note_component(self, component: Any, fragment: str) -> None:
        if component.component_name == "chalktree_connect":
            self.ids["chalktree_connect"] = component.id
        elif component.component_name == "chalktree_keep":
            self.kept = json.loads(component.json)
        elif component.component_name == "chalktree_board":
            board = json.loads(component.json)
            if board["deck"] != self.board.get("deck"):
                self.frames.clear()
                self.scenes.clear()
                self.at = board["step"]
            elif board["step"] != self.at:
                self.errors.append("the server lost a step")
            self.board, self.ids["board"], self.fragment = board, component.id, fragment
            self._note_frames(board)

    def _note_frames(self, sent: dict[str, Any]) -> None:
        self.frames |= {int(step): frame["later"] for step, frame in sent["frames"].items()}
        self.scenes += sent["scenes"]
        self.board["unfinished"] = sent["unfinished"]
