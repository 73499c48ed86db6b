import os
from typing import Any

from superset.security import SupersetSecurityManager

SQLALCHEMY_DATABASE_URI = "sqlite:////opt/mr3-run/superset/work-dir/superset/superset.db"
SUPERSET_WEBSERVER_PORT = 8088
LOG_LEVEL = "INFO"
#if plainSecrets
SECRET_KEY = os.environ["SUPERSET_SECRET_KEY"]
#else
SECRET_KEY = "<<generated.supersetKey>>"
#end


class SecurityManager(SupersetSecurityManager):
    """The image makes its first user with the password admin; this puts a generated one in its place."""

    def add_user(
        self, username: str, first_name: str, last_name: str, email: str, role: Any, password: str = "", **rest: Any
    ) -> Any:
        if username == password == "admin":
            #if plainSecrets
            password = os.environ["SUPERSET_ADMIN_PASSWORD"]
            #else
            password = "<<generated.supersetPassword>>"
            #end
        return super().add_user(username, first_name, last_name, email, role, password, **rest)


CUSTOM_SECURITY_MANAGER = SecurityManager
