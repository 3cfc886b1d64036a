"""Settings of model downloads."""

from pincite.model.settings.base import group, setting


@group
class DownloadSettings:
    download_timeout: float = setting(1800.0, "Most seconds for a model's download. The next try continues it.")
    download_stall_timeout: float = setting(30.0, "Seconds of silence after which a download that began is given up.")
