"""Settings, from HALFSPLIT_* environment variables."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    Field,
    HttpUrl,
    IPvAnyNetwork,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from halfsplit_api.base.problems import CannotStart
from halfsplit_engine.kit.monitoring.logs import LogFormat, LogLevel

Secret = Annotated[SecretStr, Field(min_length=32)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HALFSPLIT_", env_ignore_empty=True)

    data_dir: Path = Path("halfsplit-data")
    database_url: SecretStr | None = None
    database_connections: int = Field(default=10, ge=1)
    secret_key: Secret | None = None
    public_url: HttpUrl | None = None
    trusted_proxies: str = "127.0.0.1,::1"
    cors_origins: Annotated[list[str], NoDecode] = []
    outbound_allow: Annotated[list[IPvAnyNetwork], NoDecode] = []
    outbound_redirects: int = Field(default=0, ge=0, le=5)
    engine_url: HttpUrl | None = None
    reporting_url: HttpUrl | None = None
    service_token: Secret | None = None
    sign_in_hours: int = Field(default=12, ge=1, le=24 * 90)
    idle_minutes: int = Field(default=30, ge=0, le=24 * 60)
    rate_per_sign_in: int = Field(default=60_000, ge=1, le=10**9)
    rate_per_test_taker: int = Field(default=12_000, ge=1, le=10**9)
    rate_per_address: int = Field(default=6_000, ge=1, le=10**9)
    link_days: int = Field(default=7, ge=1, le=365)
    picture_quota_mb: int = Field(default=5_000, ge=1, le=10**9)
    version_quota_mb: int = Field(default=5_000, ge=1, le=10**9)
    print_setup_link: bool = True
    log_format: LogFormat | None = None
    log_level: LogLevel | None = None
    metrics_token: Secret | None = None
    drain_seconds: int = Field(default=0, ge=0, le=300)

    @field_validator("cors_origins", "outbound_allow", mode="before")
    @classmethod
    def _listed(cls, given: str | list[str]) -> list[str]:
        return given.replace(",", " ").split() if isinstance(given, str) else given

    @field_validator("cors_origins")
    @classmethod
    def _are_origins(cls, listed: list[str]) -> list[str]:
        origins = [origin.lower().rstrip("/") for origin in listed]
        for origin in origins:
            if not re.fullmatch(r"[a-z][a-z0-9+.-]*://[a-z0-9.:\[\]-]+", origin):
                raise ValueError(f"{origin} is not an origin, such as https://app.example.org")
        return origins

    @model_validator(mode="after")
    def _separate_services_have_a_token(self) -> Self:
        if (self.engine_url or self.reporting_url) and not self.service_token:
            raise ValueError("a separate engine or reporting service needs HALFSPLIT_SERVICE_TOKEN")
        return self

    def origin(self, otherwise: str) -> str:
        """Where links point."""
        return str(self.public_url or otherwise).rstrip("/")


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Pydantic's own message would print the values, and some are secret.
        first = error.errors()[0]
        name = f"HALFSPLIT_{first['loc'][0]}".upper() if first["loc"] else "Settings"
        raise CannotStart(f"{name}: {first['msg'].removeprefix('Value error, ')}.") from None
