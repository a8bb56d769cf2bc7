"""A real Django admin with one model. Run as a program, it serves the database in the given folder."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.app_process import Site, app_process, serve_django


@dataclass
class DjangoSite(Site):
    login: str = "/login?next="

    def customers(self):
        return self.sql("SELECT name, email, city, plan FROM shop_customer ORDER BY id")


@contextmanager
def django_site(folder, model="customer"):
    """The model is "customer" or "product", and is at /admin/shop/<model>/."""
    with app_process(__file__, folder, model) as port:
        yield DjangoSite(f"http://django.test:{port}", Path(folder, "django.db"))


def _serve(folder, model):
    import types

    import django
    from django.conf import settings

    shop = sys.modules["shop"] = types.ModuleType("shop")
    shop.__path__ = [folder]
    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["*"],
        ROOT_URLCONF="shop",
        STATIC_URL="/static/",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "django.db")}},
        INSTALLED_APPS=[
            *(
                f"django.contrib.{app}"
                for app in ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
            ),
            "shop",
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.auth.context_processors.auth",
                        "django.contrib.messages.context_processors.messages",
                    ]
                },
            }
        ],
    )
    django.setup()

    from django.contrib import admin
    from django.core.management import call_command
    from django.db import connection, models
    from django.urls import path

    class Customer(models.Model):
        name = models.CharField(max_length=100)
        email = models.EmailField(blank=True)
        city = models.CharField(max_length=100, blank=True)
        plan = models.CharField(max_length=10, choices=[("free", "Free"), ("pro", "Pro")], default="free")

        class Meta:
            app_label = "shop"

        def __str__(self):
            return self.name

    class Product(models.Model):
        sku = models.CharField("SKU", max_length=20)
        name = models.CharField(max_length=100)
        category = models.CharField(max_length=20)
        price = models.DecimalField(max_digits=8, decimal_places=2)

        class Meta:
            app_label = "shop"
            ordering = ("sku",)

        def __str__(self):
            return self.name

    shown, columns, options = {
        "customer": (Customer, ["name", "email", "city", "plan"], {"list_filter": ["plan"]}),
        "product": (
            Product,
            ["sku", "name", "category", "price"],
            {"list_filter": ["category"], "list_editable": ["price"]},
        ),
    }[model]
    admin.site.register(shown, list_display=columns, search_fields=["name"], **options)
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(shown)
    shop.urlpatterns = [path("admin/", admin.site.urls)]
    serve_django(shop.urlpatterns)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
