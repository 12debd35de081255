"""Wine loses empty messages on a pipe, so any process pool hangs there. This sends a byte instead.

`.ci/windows` puts this file in the Windows Python. Windows itself does not need it.
"""

from concurrent.futures.process import _ThreadWakeup

_ThreadWakeup.wakeup = lambda self: self._closed or self._writer.send_bytes(b"0")
