"""Name the models that a set of settings stands for, without loading any."""

import hashlib

from cogdebias.core.code import code_version
from cogdebias.core.protocol import Versions
from cogdebias.core.settings import Settings
from cogdebias.serving.manifest import SHIPPED_MODEL, Manifest


def _llm_versions(settings: Settings) -> list[str | None]:
    if not settings.llm_url and not settings.rewrite_url:
        return [None, None]
    from cogdebias.serving.llm.chat import judging_chat, rewriting_chat
    from cogdebias.serving.llm.prompts import Prompts

    prompts, chats = Prompts(settings), {False: judging_chat(settings), True: rewriting_chat(settings)}
    return [
        f"{chat.model}@{prompts.digest(of_rewrites)}+{chat.server_hash}" if chat else None
        for of_rewrites, chat in chats.items()
    ]


def model_version_of(settings: Settings) -> str:
    """Scores with the first stage off differ, so they are stored under a version of their own."""
    return Manifest.read(settings.model or SHIPPED_MODEL).version + ("" if settings.first_stage else "-all")


def versions_of(settings: Settings) -> Versions:
    model = model_version_of(settings)
    judge, writer = _llm_versions(settings)
    code = code_version("serving/mitigation/**/*.py", "serving/mitigation/**/*.toml", "serving/detector/evidence.py")
    rewriter = hashlib.sha256(f"{code} {model} {writer}".encode())
    return Versions(model, judge, f"{'llm' if writer else 'rules'}-{rewriter.hexdigest()[:12]}")
