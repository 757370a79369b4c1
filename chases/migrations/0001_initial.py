import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import chases.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                (
                    "game",
                    models.CharField(
                        choices=[("5e", "5e"), ("daggerheart", "Daggerheart")],
                        default="5e",
                        max_length=20,
                    ),
                ),
                ("edition", models.CharField(default="2024", max_length=4)),
                ("con_rule", models.CharField(default="extremes", max_length=10)),
                ("threat_turn", models.CharField(default="round", max_length=10)),
                ("hidden", models.JSONField(blank=True, default=chases.models.usual_secrets)),
                ("archived", models.BooleanField(default=False)),
                ("deleted", models.DateTimeField(blank=True, null=True)),
                (
                    "token",
                    models.CharField(default=chases.models.new_token, max_length=40, unique=True),
                ),
                ("version", models.BigIntegerField(default=chases.models.next_version)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chase",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=chases.models.new_key, max_length=24)),
                ("name", models.CharField(max_length=80)),
                ("setup", models.TextField(blank=True)),
                ("deleted", models.DateTimeField(blank=True, null=True)),
                ("version", models.BigIntegerField(default=chases.models.next_version)),
                ("head", models.IntegerField(default=0)),
                ("tip", models.IntegerField(default=0)),
                ("kind", models.CharField(max_length=10)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("prepared", "Prepared"),
                            ("finished", "Finished"),
                        ],
                        max_length=10,
                    ),
                ),
                ("summary", models.CharField(blank=True, max_length=200)),
                ("state_json", models.TextField()),
                ("news_json", models.TextField(default="[]")),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chases",
                        to="chases.campaign",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="showing",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="chases.chase",
            ),
        ),
        migrations.CreateModel(
            name="HouseRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=chases.models.new_key, max_length=24)),
                (
                    "kind",
                    models.CharField(
                        choices=[("rule_set", "Rule Set"), ("table", "Table")], max_length=10
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("body", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="house_rules",
                        to="chases.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=chases.models.new_key, max_length=24)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("character", "Character"),
                            ("pursuer", "Pursuer"),
                            ("threat", "Threat"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("note", models.TextField(blank=True)),
                ("archived", models.BooleanField(default=False)),
                ("count", models.IntegerField(default=1)),
                ("walk", models.IntegerField(default=30)),
                ("fly", models.IntegerField(default=0)),
                ("swim", models.IntegerField(default=0)),
                ("climb", models.IntegerField(default=0)),
                ("burrow", models.IntegerField(default=0)),
                ("con", models.IntegerField(default=0)),
                ("con_save", models.IntegerField(blank=True, null=True)),
                ("dex", models.IntegerField(default=0)),
                ("stealth", models.IntegerField(blank=True, null=True)),
                ("perception", models.IntegerField(default=10)),
                ("tracker", models.BooleanField(default=False)),
                ("encumbered", models.BooleanField(default=False)),
                ("tireless", models.BooleanField(default=False)),
                ("exhaustion", models.IntegerField(default=0)),
                ("winded", models.IntegerField(default=0)),
                ("agility", models.IntegerField(default=0)),
                ("strength", models.IntegerField(default=0)),
                ("finesse", models.IntegerField(default=0)),
                ("instinct", models.IntegerField(default=0)),
                ("presence", models.IntegerField(default=0)),
                ("knowledge", models.IntegerField(default=0)),
                ("hazard", models.BooleanField(default=False)),
                ("difficulty", models.IntegerField(blank=True, null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="participants",
                        to="chases.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("round", models.IntegerField()),
                ("move_json", models.TextField()),
                ("events_json", models.TextField()),
                ("state_json", models.TextField()),
                ("news_json", models.TextField()),
                (
                    "chase",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="chases.chase",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="chase",
            index=models.Index(fields=["campaign", "status", "-version"], name="chase_list"),
        ),
        migrations.AddConstraint(
            model_name="chase",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="chase_key"),
        ),
        migrations.AddConstraint(
            model_name="houserule",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="house_rule_key"),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="participant_key"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("chase", "number"), name="step_number"),
        ),
    ]
