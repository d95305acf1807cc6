"""A parser that hangs or crashes on request. Each worker imports this file, so it imports little."""

import os
import time

from cogdebias.ingestion.workers import parse


def unreliable(task):
    if task.source.name == "hangs.htm":
        time.sleep(60)
    if task.source.name == "crashes.htm":
        os._exit(9)
    return parse(task)
