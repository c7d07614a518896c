"""Runs the revisions inside the transaction that `storage.opening` holds."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
