from django.urls import path

from chases.views import (
    accounts,
    board,
    campaigns,
    complications,
    console,
    errors,
    health,
    importing,
    keeping,
    odds,
    participants,
    planner,
    quick_escape,
    rule_sets,
    setup,
    signin,
)
from chases.views.accounts import hosted

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("sample/", setup.sample, name="sample"),
    path("escape/", quick_escape.quick_escape, name="quick-escape"),
    path("plan/", planner.planner, name="plan"),
    path("plan/odds/", planner.countdown, name="plan-odds"),
    # Signing in.
    path("sign-in/", signin.sign_in, name="sign-in"),
    path("sign-in/<token>/", signin.by_link, name="sign-in-link"),
    path("phone/", signin.phone, name="phone"),
    # Campaigns and their rosters.
    path("campaigns/new/", campaigns.create, name="campaign-new"),
    path("campaigns/<int:pk>/", campaigns.campaign, name="campaign"),
    path("campaigns/<int:pk>/edit/", campaigns.edit, name="campaign-edit"),
    path("campaigns/<int:pk>/archive/", campaigns.archive, name="campaign-archive"),
    path("campaigns/<int:pk>/delete/", campaigns.delete, name="campaign-delete"),
    path("campaigns/<int:pk>/share/", campaigns.share, name="share"),
    path("campaigns/<int:pk>/board/", campaigns.change_board, name="board-change"),
    path("campaigns/<int:pk>/chases/<slug:status>/", campaigns.chases, name="chases"),
    path("campaigns/<int:pk>/roster/<slug:role>/", participants.listing, name="roster"),
    path("campaigns/<int:pk>/roster/<slug:role>/new/", participants.create, name="participant-new"),
    path("participants/<int:pk>/", participants.edit, name="participant"),
    path("participants/<int:pk>/archive/", participants.archive, name="participant-archive"),
    path("participants/<int:pk>/delete/", participants.delete, name="participant-delete"),
    path("campaigns/<int:pk>/rest/", participants.rest, name="rest"),
    path("campaigns/<int:pk>/bestiary/", importing.monsters, name="bestiary"),
    path("campaigns/<int:pk>/party/import/", importing.import_party, name="party-import"),
    path("campaigns/<int:pk>/party.csv", importing.download_party, name="party-download"),
    # House rules.
    path("campaigns/<int:pk>/rule-sets/", rule_sets.listing, name="rule-sets"),
    path("campaigns/<int:pk>/rule-sets/new/", rule_sets.save, name="rule-set-save"),
    path("campaigns/<int:pk>/rule-sets/<slug:key>/", rule_sets.edit, name="rule-set"),
    path(
        "campaigns/<int:pk>/rule-sets/<slug:key>/copy/",
        rule_sets.edit,
        {"copy": True},
        "rule-set-copy",
    ),
    path(
        "campaigns/<int:pk>/rule-sets/<slug:key>/delete/", rule_sets.delete, name="rule-set-delete"
    ),
    path("campaigns/<int:pk>/tables/new/", complications.create, name="table-new"),
    path("campaigns/<int:pk>/tables/<int:table>/", complications.edit, name="table"),
    path(
        "campaigns/<int:pk>/tables/<int:table>/delete/", complications.delete, name="table-delete"
    ),
    # Chases.
    path("campaigns/<int:pk>/new/countdown/tune/", planner.tune, name="tune"),
    path("campaigns/<int:pk>/new/pursuit/odds/", planner.pursuit, name="pursuit-setup-odds"),
    path("campaigns/<int:pk>/new/<slug:kind>/", setup.setup, name="setup"),
    path("chases/<int:pk>/", console.console, name="console"),
    path("chases/<int:pk>/odds/", odds.on_console, name="chase-odds"),
    path("chases/<int:pk>/log/", console.log, name="log"),
    path("chases/<int:pk>/setup/", setup.change, name="chase-setup"),
    path("chases/<int:pk>/run/", setup.run, name="chase-run"),
    path("chases/<int:pk>/delete/", setup.delete, name="chase-delete"),
    # The players' board. Its stream, b/<token>/stream/, is served by chases.live.
    path("b/<slug:token>/", board.page, name="board"),
    path("b/<slug:token>/now/", board.now, name="board-now"),
    path("b/<slug:token>/code/", board.code, name="board-code"),
    path("b/<slug:token>/odds/", odds.on_board, name="board-odds"),
    # Export, import and the bin.
    path("import/", keeping.upload, name="import"),
    path("campaigns/<int:pk>/export/", keeping.download, name="export"),
    path("bin/", keeping.contents, name="bin"),
    path("campaigns/<int:pk>/restore/", keeping.restore_campaign, name="campaign-restore"),
    path("chases/<int:pk>/restore/", keeping.restore_chase, name="chase-restore"),
    # A hosted server.
    path("join/<uidb64>/<token>/", hosted(accounts.Join.as_view()), name="join"),
    path("account/", hosted(accounts.Account.as_view()), name="account"),
    path("sign-out/", hosted(accounts.sign_out), name="sign-out"),
    path("health/", health.health, name="health"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
