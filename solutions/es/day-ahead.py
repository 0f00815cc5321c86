# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ejercicio 7. Una ciudad para ti
#
# Esta vez nadie te dice qué modelo construir. Una ciudad te entrega un año de demanda
# horaria, con la temperatura y un indicador de día laborable. Cada medianoche del año
# siguiente quiere las próximas 24 horas, y una banda que contenga el valor real cuatro
# de cada cinco veces.
#
# Ya tiene el modelo lineal de la [lección 6](../lessons/06-real-demand.md), y solo lo
# cambiará por algo mucho mejor. Las redes de esa lección, tal como están, no te
# bastarán. En estas ciudades ocurre algo que a nadie se le ha ocurrido contarte.
#
# 1. Estudia los **residuos** del modelo lineal, el valor real menos su pronóstico, en
#    varias ciudades de práctica.
# 2. Escribe `train_town_forecaster`. La ciudad del calificador es del mismo tipo, pero
#    cambia en los detalles, así que tu función debe aprenderlos de sus argumentos.
# 3. Dale al pronóstico una banda del 80 %, como en la
#    [lección 7](../lessons/07-intervals.md) o de cualquier otra forma.

# %% [markdown]
# ## Cómo se califica
#
# <!-- terms -->

# %% [markdown] tags=["starter"]
# ## Tu código
#
# Sustituye cada `raise NotImplementedError` por tu código, sin cambiar los nombres ni
# los argumentos. Mientras no lo hagas, al ejecutar todo el cuaderno verás ese error en
# la primera función que falte. Puedes añadir celdas, funciones auxiliares e
# importaciones.
#
# Tras cada función hay un pequeño ejemplo, que imprime tu resultado y, debajo, el
# esperado. Los ejemplos no se califican.

# %% tags=["starter"]
from grader import check, hint

# %% [markdown]
# ## Una ciudad de práctica
#
# `practice_town(seed)` genera dos años de 364 días, que empiezan en lunes. Su código
# revela el secreto, así que no lo leas. `cut_days` forma las filas de la lección 6, una
# por medianoche, y devuelve también el número del día que pronostica cada una.

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import torch

from rnnlab.metrics import rmse
from rnnlab.midnights import Midnights
from rnnlab.plots import use_style
from rnnlab.practice import practice_town
from rnnlab.ridge import HourlyRidge

torch.set_num_threads(1)
use_style()


def cut_days(demand, known, clock):
    day = np.arange(8, len(demand) // 24)
    return Midnights.cut(demand, known, clock, day), day


def first_days(town, count=364):
    return [hourly[: 24 * count] for hourly in town]


# %% [markdown]
# Ajusta el rival lineal al primer año de una ciudad y mira lo que deja sin explicar.
# Cada columna de la imagen es un día, y el rojo indica más demanda de la pronosticada.
# Si al modelo no se le escapara nada, solo verías motas.

# %%
practice = practice_town(0)
year, year_day = cut_days(*first_days(practice))
residuals = year.truth - HourlyRidge(year)(year)  # (356, 24)


# %% alt="Los residuos del modelo lineal, por día y por hora."
def plot_residuals(residuals, day, limit=25):
    colours = {"cmap": "RdBu_r", "vmin": -limit, "vmax": limit}
    plt.pcolormesh(day, range(24), residuals.T, rasterized=True, **colours)
    plt.colorbar(label="real − pronóstico")
    plt.gca().set(xlabel="día", ylabel="hora")
    plt.show()


plot_residuals(residuals[:100], year_day[:100])

# %% [markdown] tags=["solution"]
# Eso no son motas. De vez en cuando, y siempre en el mismo tramo de horas, la ciudad
# consume mucho más de lo que espera el modelo, y las franjas parecen equidistantes.
# Estas son las distancias entre ellas en cuatro ciudades.

# %% tags=["solution"]
gaps = []
for number in range(4):
    rows, row_day = cut_days(*first_days(practice_town(number)))
    surplus = (rows.truth - HourlyRidge(rows)(rows)).mean(axis=1)
    gaps.append(np.diff(row_day[surplus > surplus.max() / 3]))
    print(number, gaps[-1][:10])

# %% tags=["hide"]
periods = [int(each[0]) for each in gaps]
assert all(np.ptp(each) == 0 for each in gaps) and len(set(periods)) > 1
assert all(period > 8 and period % 7 for period in periods)

# %% [markdown] tags=["solution"]
# Como un reloj, con un periodo que depende de la ciudad. (En el simulador es un barco
# que se conecta a la red en el muelle.) No cae en un día fijo de la semana, y una fila
# de `Midnights` solo retrocede ocho días, así que en vísperas de una escala la anterior
# ya no se ve. En cambio, con el número del día se puede saber con años de antelación.
#
# ## La respuesta
#
# Primero hay que encontrar el calendario del barco. Probamos cada periodo con cada día
# de inicio, y nos quedamos con el par cuyos días encajan mejor con los residuos.
# Después se lo damos a los modelos como una entrada conocida más.

# %% tags=["solution"]
from dataclasses import replace

from rnnlab.conformal import margin
from rnnlab.dayahead import LstmEnsemble


def find_timetable(days, day):
    surplus = (days.truth - HourlyRidge(days)(days)).mean(axis=1)

    def match(timetable):
        period, start = timetable
        return np.corrcoef(day % period == start, surplus)[0, 1]

    return max(((p, s) for p in range(2, 29) for s in range(p)), key=match)


def with_ship(days, day, timetable):
    period, start = timetable
    three_days = day[:, None] + np.repeat([-2, -1, 0], 24)  # (n, 72)
    in_port = three_days % period == start
    return replace(days, known=np.dstack([days.known, in_port]))


# %% [markdown] tags=["starter"]
# ## Tu pronosticador


# %% tags=["answer"]
def train_town_forecaster(
    demand: np.ndarray,
    known: np.ndarray,
    clock: np.ndarray,
) -> Callable:
    """Aprende del pasado de una ciudad. Devuelve forecast(days, day).

    demand: (hours,), desde el inicio del día 0
    known: (hours, 2), temperatura e indicador de día laborable
    clock: (hours,), la hora de la semana

    forecast(days, day) recibe lo que devuelve `cut_days`, para
    días cualesquiera, en cualquier orden y con NaN en days.truth.
    Devuelve (len(day), 24, 3): el borde inferior de la banda, el
    pronóstico y el borde superior, en las unidades de `demand`.
    """
    history, dates = cut_days(demand, known, clock)
    timetable = find_timetable(history, dates)
    history = with_ship(history, dates, timetable)
    train, aside = history[:-56], history[-56:]
    linear, network = HourlyRidge(train), LstmEnsemble(train, seeds=[0])

    def blend(days):
        return (linear(days) + network(days)) / 2

    reach = margin((aside.truth / blend(aside) - 1).ravel(), 0.8)

    def forecast(days, day):
        middle = blend(with_ship(days, day, timetable))
        return middle[..., None] * [1 - reach, 1, 1 + reach]

    return forecast


# %% [markdown]
# Al preguntarle por dos días, el pronosticador debe dar tres números para cada una de
# sus horas, de menor a mayor.

# %%
tiny_forecast = train_town_forecaster(*first_days(practice, 200))
tiny_band = np.array(tiny_forecast(year[-2:], year_day[-2:]))
found = tiny_band.shape, bool((np.diff(tiny_band) >= 0).all())
expected = (2, 24, 3), True
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## El experimento
#
# Cada ensayo entrena con el primer año de una ciudad y pronostica todos los días del
# segundo. Damos el RMSE como múltiplo del que obtiene el rival lineal, la cobertura de
# la banda y su anchura media como proporción de la demanda.


# %%
def trial(train, seed):
    town = practice_town(seed)
    days, day = cut_days(*town)
    test, test_day = days[day >= 364], day[day >= 364]
    torch.manual_seed(seed)
    forecast = train(*first_days(town))
    low, middle, high = np.moveaxis(np.array(forecast(test, test_day)), -1, 0)
    rival = HourlyRidge(days[day < 364])(test)
    return {
        "error": rmse(middle, test.truth) / rmse(rival, test.truth),
        "cover": np.mean((low <= test.truth) & (test.truth <= high)),
        "width": np.mean(high - low) / test.truth.mean(),
        "residuals": test.truth - middle,
    }


runs = [trial(train_town_forecaster, seed) for seed in range(3)]


# %%
def show(rows):
    print("                error cobert. anch.")
    for label, row in rows.items():
        print("{:15}{error:6.2f}{cover:8.0%}{width:6.1%}".format(label, **row))


show({f"ciudad {seed}": run for seed, run in enumerate(runs)})

# %% [markdown]
# Y la misma imagen de antes, con el nuevo pronosticador y en el segundo año. ¿Queda
# algo?

# %% alt="Los residuos del nuevo pronosticador, por día y por hora."
plot_residuals(runs[0]["residuals"][:100], np.arange(364, 464))

# %% [markdown] tags=["solution"]
# Las franjas han desaparecido. Pero hemos cambiado dos cosas a la vez: añadimos una red
# y una entrada. Para ver cuál importa, probemos cada una por separado en la ciudad 0.
# El primer rival es la combinación de la lección 6, con cuatro redes y sin el
# calendario del barco. El segundo es el modelo lineal solo, con ese calendario. El
# tercero es el segundo con la banda fijada en los días de entrenamiento.


# %% tags=["solution"]
def variant(builders, ship, sized_on=slice(-56, None)):
    def train(*hourly):
        history, dates = cut_days(*hourly)
        timetable = find_timetable(history, dates)

        def inputs(days, day):
            return with_ship(days, day, timetable) if ship else days

        models = [build(inputs(history, dates)[:-56]) for build in builders]

        def centre(days, day):
            return np.mean([m(inputs(days, day)) for m in models], axis=0)

        errors = history.truth / centre(history, dates) - 1
        edges = 1 + margin(errors[sized_on].ravel(), 0.8) * np.array([-1, 0, 1])
        return lambda days, day: centre(days, day)[..., None] * edges

    return train


blind = trial(variant([HourlyRidge, LstmEnsemble], ship=False), 0)
plain = trial(variant([HourlyRidge], ship=True), 0)
hopeful = trial(variant([HourlyRidge], ship=True, sized_on=slice(-56)), 0)

# %% tags=["solution"]
labels = ["sin calendario", "solo lineal", "banda de entr.", "la respuesta"]
show(dict(zip(labels, [blind, plain, hopeful, runs[0]], strict=True)))

# %% tags=["hide"]
ours = runs[0]
assert all(run["error"] < 0.45 and 0.73 < run["cover"] < 0.87 for run in runs)
assert np.abs(ours["residuals"].mean(axis=1)).max() < residuals.mean(axis=1).max() / 2
assert blind["error"] > 0.9 and abs(plain["error"] - ours["error"]) < 0.04
assert hopeful["cover"] < plain["cover"] - 0.05 and hopeful["cover"] < 0.75
assert abs(blind["cover"] - 0.8) < 0.07 and blind["width"] > 1.2 * ours["width"]

# %% [markdown] tags=["solution"]
# Era la entrada. Cuatro redes sin el calendario dejan el error en {{blind[error]:.2f}}
# veces el del rival. El modelo lineal con el calendario lo deja en
# {{plain[error]:.2f}}, y nuestra combinación, en {{ours[error]:.2f}}: en esta ciudad la
# red apenas aporta nada. Una columna, descubierta mirando una imagen, logró lo que no
# logró un modelo más grande.
#
# Las bandas repiten las dos advertencias de la lección 7. Fijada con los días de
# entrenamiento, una banda cubre el {{hopeful[cover]:.0%}}, y no el {{plain[cover]:.0%}}
# que alcanza con días apartados. Y el pronóstico que nada sabe del barco cubre aun así
# el {{blind[cover]:.0%}}, de modo que la cobertura sola no te habría avisado de que
# algo iba mal.
#
# Un barco de verdad es menos puntual, y le pedirías su calendario al puerto. Pero solo
# sabrías que hay que pedirlo después de dibujar los residuos.

# %% [markdown] tags=["starter"]
# ## Comprueba tu trabajo
#
# Esta celda califica las funciones tal como están en el cuaderno, terminadas o no, así
# que ejecútala cuantas veces quieras. Desde una terminal, guarda primero y usa
# `grader check day-ahead.ipynb`. Si te atascas, ejecuta `hint("day-ahead", lang="es")`
# en una celda nueva. Cada vez te da una pista más, de la más general a la más concreta.
# También están al pie de la página del ejercicio.

# %% tags=["starter"]
from grader import check

check("day-ahead", lang="es")
