import pytest

from tests.web.dm import DM


@pytest.fixture
def dm(client, django_user_model):
    user = django_user_model.objects.create(username="dm")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return DM(client, user)
