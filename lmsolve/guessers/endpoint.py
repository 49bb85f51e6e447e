"""One request to an endpoint of the OpenAI protocol. No other module ever holds the key."""

import ipaddress
import json
import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from lmsolve.dialogue.transcript import Exchange
from lmsolve.errors import InputError
from lmsolve.importing import extra
from lmsolve.text import printable

USUAL_VARIABLE = "OPENAI_API_KEY"
_STRUCK = "(key)"
_QUOTED = 300  # characters of an endpoint's complaint
_PIECE = 4  # characters of a key that give a word away; endpoints echo its two ends
# Local servers are given keys such as "EMPTY" or "anything", which a game may need to spell.
_PLACEHOLDER = re.compile(r"[A-Za-z]{0,15}|.{0,3}")
_NO_CREDENTIALS = (
    "base_url is stored with results, so it cannot hold a password, a key or a query: "
    "put the key in an environment variable, and name that with key_variable"
)


class EndpointError(InputError):
    """The endpoint gave no reply. That is no move, and so no illegal one."""


@dataclass(frozen=True)
class Endpoint:
    """Settings alone, and so safe to print and to pickle. The key is looked up for each request."""

    base_url: str
    key_variable: str | None
    timeout: float
    retries: int

    def __post_init__(self) -> None:
        check_address(self.base_url)
        if _without_key(self.base_url, self._key()) != self.base_url:
            raise InputError(_NO_CREDENTIALS)
        extra("openai", "chat")
        extra("openai.resources.chat", "chat")  # or loading it would count as the first move's time

    def ask(self, messages: list[dict[str, str]], settings: dict[str, Any]) -> Exchange:
        answer = self._request(messages, settings)
        if isinstance(answer, str):
            # Raised out here, it has neither the client's error nor the key in its traceback.
            raise EndpointError(f"{self.base_url} {answer}")
        return answer

    def _request(self, messages: list[dict[str, str]], settings: dict[str, Any]) -> Exchange | str:
        """The exchange, or what went wrong."""
        openai, key = extra("openai", "chat"), self._key()
        tries = "1 try" if self.retries == 0 else f"{self.retries + 1} tries"
        try:
            with self._client(openai, key) as client:
                body = client.chat.completions.with_raw_response.create(
                    model=settings["model"], messages=messages, extra_body=settings
                ).text
        except openai.APITimeoutError:
            return f"gave no reply within {self.timeout:g} s, in {tries}"
        except openai.APIConnectionError as error:
            return f"could not be reached in {tries}: {_quoted(str(error.__cause__), key)}"
        except openai.APIStatusError as error:
            return _refusal(error.status_code, error.response.text, key)
        try:
            return _exchange("\n\n".join(m["content"] for m in messages), json.loads(body), key)
        except (ValueError, LookupError, TypeError, AttributeError):
            return f"sent no chat completion, but: {_quoted(body, key)}"

    def _client(self, openai: Any, key: str) -> Any:
        """It retries rate limits and outages by itself. Proxies and redirects lead elsewhere."""
        token = key or "none"  # or the client would look for a key of its own
        return openai.OpenAI(
            base_url=self.base_url,
            api_key=token,
            default_headers={"Authorization": f"Bearer {token}"},
            timeout=openai.Timeout(self.timeout, connect=min(self.timeout, 10)),
            max_retries=self.retries,
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=False),
        )

    def _key(self) -> str:
        variable = self.key_variable or default_variable(self.base_url)
        key = os.environ.get(str(variable), "").strip() if variable else ""
        if self.key_variable and not key:  # it may be the key itself, so it is not repeated
            raise InputError("key_variable must name an environment variable that is set")
        if not re.fullmatch("[!-~]*", key):
            raise InputError(f"{variable} holds a space or another character that no key has")
        return key


def check_address(base_url: Any) -> None:
    """No message repeats the address, since a key may have been pasted into it."""
    if not _is_address(base_url):
        raise InputError("base_url must be an address, such as http://localhost:8000/v1")
    if set(base_url) & set("@?#"):
        raise InputError(_NO_CREDENTIALS)


def default_variable(base_url: str) -> str | None:
    """The usual variable is likely to hold a key for OpenAI, which no third party should get."""
    address = urlsplit(base_url)
    try:
        local = ipaddress.ip_address(address.hostname or "").is_loopback
    except ValueError:
        local = address.hostname == "localhost"
    at_openai = (address.scheme, address.hostname) == ("https", "api.openai.com")
    return USUAL_VARIABLE if local or at_openai else None


def _is_address(text: object) -> bool:
    if not (isinstance(text, str) and text.isprintable() and " " not in text):
        return False
    try:
        address = urlsplit(text)
        return address.scheme in ("http", "https") and bool(address.hostname) and address.port != 0
    except ValueError:
        return False


def _exchange(prompt: str, completion: dict[str, Any], key: str) -> Exchange:
    """Servers differ in what they leave out, and in where they put a model's reasoning."""
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message, ending = choice["message"], choice.get("finish_reason")
    if ending in ("error", "abort"):
        raise ValueError("the server broke off")
    reply = message.get("content") or message.get("refusal") or ""
    if not isinstance(reply, str):
        reply = "".join(part["text"] for part in reply if part["type"] == "text")
    reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
    return Exchange(
        prompt=_storable(prompt, key),
        reply=_storable(reply, key),
        reasoning=_storable(str(reasoning), key),
        cut_off=ending in ("length", "content_filter"),
        prompt_tokens=_count(usage.get("prompt_tokens")),
        reply_tokens=_count(usage.get("completion_tokens")),
    )


def _storable(text: str, key: str) -> str:
    """JSON can carry half of a character, which no file can hold."""
    return _without_key(text, key).encode(errors="replace").decode()


def _count(tokens: object) -> int | None:
    return tokens if isinstance(tokens, int) and tokens >= 0 else None


def _refusal(status: int, body: str, key: str) -> str:
    """Complaints about a key are the likeliest to quote it, so those are not repeated at all."""
    if 300 <= status < 400:
        return f"answered {status}, a redirect, which is not followed: give the final address"
    if status in (401, 403) and key:
        return f"answered {status}: it does not accept the key"
    if status in (401, 403):
        return f"answered {status}: put its key in a variable, and name that with key_variable"
    return f"answered {status}: {_quoted(body, key)}"


def _without_key(text: str, key: str) -> str:
    return text if _PLACEHOLDER.fullmatch(key) else text.replace(key, _STRUCK)


def _quoted(complaint: str, key: str) -> str:
    """The start of a complaint on one line, without any word that holds a piece of the key."""
    pieces = {key[i : i + _PIECE].lower() for i in range(max(len(key) - _PIECE, 0) + 1)} - {""}
    words = complaint.split()[:_QUOTED]
    kept = (_STRUCK if any(piece in word.lower() for piece in pieces) else word for word in words)
    return printable(" ".join(kept))[:_QUOTED]
