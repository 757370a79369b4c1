import secrets

from django.conf import settings
from django.db import models


class Chase(models.Model):  # noqa: DJ008
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    token = models.CharField(max_length=64, unique=True, default=secrets.token_hex)
    state = models.JSONField()


class Step(models.Model):  # noqa: DJ008
    chase = models.ForeignKey(Chase, models.CASCADE)
    state = models.JSONField()
