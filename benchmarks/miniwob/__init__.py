"""MiniWoB++ (https://miniwob.farama.org, MIT licence), played through Pie's public tools."""
