"""Where the site lives, and so where its notebooks find the course."""

from dataclasses import dataclass
from urllib.parse import urlsplit

COLAB_BRANCH = "colab"


@dataclass(frozen=True)
class Hosting:
    site_url: str | None
    repo_url: str | None
    wheel: str

    def address(self, path: str) -> str | None:
        return f"{self.site_url.rstrip('/')}/{path}" if self.site_url else None

    @property
    def package(self) -> str:
        """What pip installs. With no address to give it, the wheel saved beside the notebook."""
        from_git = f"git+{self.repo_url}" if self.repo_url else None
        return self.address(self.wheel) or from_git or self.wheel

    def colab(self, path: str) -> str | None:
        """Colab opens notebooks from GitHub only."""
        url = urlsplit(self.repo_url or "")
        if url.hostname != "github.com":
            return None
        repository = url.path.strip("/").removesuffix(".git")
        return f"https://colab.research.google.com/github/{repository}/blob/{COLAB_BRANCH}/{path}"
