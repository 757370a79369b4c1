"""The stock way to push a board: a Django view under uvicorn, with django-eventstream."""
