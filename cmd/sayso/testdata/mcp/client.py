"""Drives `sayso mcp` with the official Python SDK, on both transports and both generations of the protocol.

Usage: client.py URL, where URL is a server started with --allow-run. The environment names a stand-in
model that always picks a question's first outcome, and both servers stand in an empty folder.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from mcp import Client, MCPError, StdioServerParameters, types

TOOLS = "bisect canny collide compact curate guard jev_ask laugh map navigate physics review route steer walk"
TEAM = {
    "team": {
        "type": "choice",
        "instructions": "Which team?",
        "criteria": {"zeta": "Z", "alpha": "A"},
    }
}


def error_of(result: types.CallToolResult) -> str:
    assert result.is_error, result
    assert isinstance(result.content[0], types.TextContent)
    return str(result.content[0].text)


def git(repo: Path, *args: str) -> str:
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(
        ["git", *identity, *args], cwd=repo, check=True, capture_output=True, text=True
    ).stdout


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.02)


async def check_list(client: Client) -> None:
    tools = (await client.list_tools()).tools
    assert sorted(tool.name for tool in tools) == TOOLS.split()
    for tool in tools:
        assert tool.output_schema and tool.annotations
        assert tool.annotations.read_only_hint == (tool.name != "bisect")


async def check_call(client: Client) -> None:
    result = await client.call_tool(
        "jev_ask", {"state": "I was charged twice", "questions": TEAM}
    )
    assert result.structured_content["answers"]["team"]["choice"] == "zeta", result


async def check_progress(client: Client) -> None:
    seen: list[tuple[float, float | None]] = []

    async def note(progress: float, total: float | None, message: str | None) -> None:
        seen.append((progress, total))

    result = await client.call_tool(
        "map", {"items": ["a", "b", "c"], "questions": TEAM}, progress_callback=note
    )
    assert result.structured_content["counts"] == {"team": {"zeta": 3, "alpha": 0}}, (
        result
    )
    await until(lambda: len(seen) == 3)
    assert seen == [(1, 3), (2, 3), (3, 3)]


async def check_roots(client: Client, root: Path) -> None:
    (root / "ticket.txt").write_text("I was charged twice")
    (root.parent / "outside.txt").write_text("not for the server")
    result = await client.call_tool(
        "jev_ask", {"file": "ticket.txt", "questions": TEAM}
    )
    assert not result.is_error, result
    result = await client.call_tool(
        "jev_ask", {"file": str(root.parent / "outside.txt"), "questions": TEAM}
    )
    assert "--allow-dir" in error_of(result)


async def check_cancel(client: Client, root: Path) -> None:
    git(root, "init")
    for subject in ("first", "second"):
        git(root, "commit", "--allow-empty", "-m", subject)
    started = root / "started"
    arguments = {
        "good": "HEAD~1",
        "cmd": f"touch '{started}'; sleep 100",
        "symptom": "it is rude",
    }
    call = asyncio.create_task(client.call_tool("bisect", arguments))
    await until(started.exists)
    assert len(git(root, "worktree", "list").splitlines()) == 2
    call.cancel()
    await until(lambda: len(git(root, "worktree", "list").splitlines()) == 1)


async def check_errors(client: Client) -> None:
    assert "things" in error_of(await client.call_tool("physics", {"things": "a duck"}))
    try:
        await client.call_tool("arena", {})
    except MCPError as error:
        assert "unknown tool" in str(error)
    else:
        raise AssertionError("arena is not a tool")


async def check(
    server: StdioServerParameters | str, mode: Literal["legacy", "auto"]
) -> None:
    with tempfile.TemporaryDirectory() as parent:
        root = Path(parent, "my project")
        root.mkdir()

        async def list_roots(context: object) -> types.ListRootsResult:
            return types.ListRootsResult.model_validate(
                {"roots": [{"uri": root.as_uri()}]}
            )

        async with Client(server, mode=mode, list_roots_callback=list_roots) as client:
            await check_list(client)
            await check_call(client)
            await check_progress(client)
            await check_roots(client, root)
            await check_cancel(client, root)
            await check_errors(client)
            print(
                "http" if isinstance(server, str) else "stdio", client.protocol_version
            )


async def main(url: str) -> None:
    for server in (
        StdioServerParameters(command="sayso", args=["mcp"], env=dict(os.environ)),
        url,
    ):
        await check(server, "legacy")
        await check(server, "auto")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
