from django.urls import path

from chases.views import (
    accounts,
    board,
    campaigns,
    console,
    errors,
    house_rules,
    importing,
    keeping,
    odds,
    participants,
    pursuit,
    quick_escape,
    setup,
    signin,
)

urlpatterns = [
    path("", campaigns.home, name="home"),
    path("sample/", setup.sample, name="sample"),
    path("escape/", quick_escape.quick_escape, name="quick-escape"),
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
    path("campaigns/<int:pk>/roster/<slug:role>/", participants.roster, name="roster"),
    path("campaigns/<int:pk>/roster/<slug:role>/new/", participants.create, name="participant-new"),
    path("participants/<int:pk>/", participants.edit, name="participant"),
    path("participants/<int:pk>/delete/", participants.delete, name="participant-delete"),
    # Chases.
    path("campaigns/<int:pk>/new/<slug:kind>/", setup.setup, name="setup"),
    path("chases/<int:pk>/", console.console, name="console"),
    path("chases/<int:pk>/log/", console.log, name="log"),
    path("chases/<int:pk>/setup/", setup.change, name="chase-setup"),
    path("chases/<int:pk>/run/", setup.run, name="chase-run"),
    path("chases/<int:pk>/delete/", setup.delete, name="chase-delete"),
    # The players' board. Its stream, b/<token>/stream/, is served by chases.live.
    path("b/<slug:token>/", board.page, name="board"),
    path("b/<slug:token>/now/", board.now, name="board-now"),
    path("b/<slug:token>/code/", board.code, name="board-code"),
    *odds.urlpatterns,
    *house_rules.urlpatterns,
    *pursuit.urlpatterns,
    *importing.urlpatterns,
    *accounts.urlpatterns,
    *keeping.urlpatterns,
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
