"""The geometry of the pictures on group's page. templates/pictures.html draws it."""
