"""Django settings. Nothing here needs editing: the few choices are environment variables."""

import os
from pathlib import Path

from chases import folder

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

SECRET_KEY = folder.secret_key()
DEBUG = os.environ.get("HEADLONG_DEBUG") == "1"

# Django's list can't say "any IP address", so chases.network checks the host instead.
ALLOWED_HOSTS = ["*"]
HOST_NAMES = os.environ.get("HEADLONG_HOSTS", "").lower().replace(",", " ").split()

INSTALLED_APPS = [
    "chases",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "chases.middleware.guard",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "chases.middleware.SignInRequired",
]
ROOT_URLCONF = "chases.urls"

# Jinja, because a move renders a board and a console while the table waits.
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {"environment": "chases.templating.environment"},
    }
]
FORM_RENDERER = "django.forms.renderers.Jinja2"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder.database_path(),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # FULL: a move is on the disk before it is acknowledged.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 3,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
# File names carry no hash, so browsers must ask again in case Headlong was upgraded.
WHITENOISE_MAX_AGE = 0
WHITENOISE_MIMETYPES = {".webmanifest": "application/manifest+json"}

# Browsers ignore this header on plain HTTP, and log an error for it on every page.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None

LOGIN_URL = "sign-in"
# Cookies ignore ports, so Django's default names would collide with other local apps.
SESSION_COOKIE_NAME = "headlong_session"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
CSRF_COOKIE_NAME = "headlong_csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "chases.views.errors.csrf_failure"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Warnings are refused requests, which the visitor was told about.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
