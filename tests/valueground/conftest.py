from tests import model_fixtures

server = model_fixtures.server
