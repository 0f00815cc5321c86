# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ejercicio 6. Una evaluación fiable
#
# La [lección 5](../lessons/05-would-you-ship-it.md) hizo una **evaluación con origen
# móvil** de tres cortes, con un código que solo servía para sus redes. Ahora construye
# la herramienta para cualquier **pronosticador**, es decir, cualquier función que
# pronostique. Detén el reloj en un **origen**, entrégale todo lo anterior, pídele las
# horas siguientes y anota los errores. Después adelanta el reloj.
#
# Son pocas líneas, y un índice desplazado en uno sigue dando números creíbles. Por eso
# conviene escribirla una sola vez y ponerla a prueba.
#
# Para comparar dos pronosticadores, toma la **ganancia** de cada corte: el MAE del
# antiguo menos el del nuevo. Con $n$ cortes, el **error estándar** de la ganancia media
# es
#
# $$
# \frac{s}{\sqrt{n}}
# $$
#
# donde $s$ es la desviación estándar de las ganancias, calculada con $n - 1$ como
# divisor.
#
# 1. Escribe `backtest_from_origins`.
# 2. Escribe `paired_mae_gain`.
# 3. Ejecuta el experimento: **¿más cortes dan siempre más evidencia?**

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

# %% [markdown] tags=["solution"]
# ## Las respuestas

# %%
from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np

from rnnlab.plots import COLOURS, use_style
from rnnlab.series import demand

use_style()


# %% tags=["answer"]
def backtest_from_origins(
    forecaster: Callable,
    series: np.ndarray,
    first: int,
    stride: int,
    horizon: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Los orígenes, (folds,), y los errores, (folds, horizon).

    Un origen es el índice del primer valor que se pronostica.
    Son first, first + stride, etc., mientras el horizonte
    entero quepa en la serie.

    forecaster(history, horizon) recibe todos los valores
    anteriores a un origen y devuelve los `horizon` siguientes.
    Puede modificar el array que recibe, y eso no debe alterar
    la serie.

    Un error es el valor real menos el pronóstico.
    """
    origins = np.arange(first, len(series) - horizon + 1, stride)
    errors = []
    for origin in origins:
        forecast = forecaster(series[:origin].copy(), horizon)
        errors.append(series[origin : origin + horizon] - forecast)
    return origins, np.array(errors)


# %% [markdown]
# La serie es 0, 1, 4, 9, 16, 25, 36, y el pronosticador repite el último valor. En el
# origen 2 dice 1, 1 y se encuentra con 4, 9. En el origen 5 dice 16, 16 y se encuentra
# con 25, 36.


# %%
def last_value(history, horizon):
    return np.full(horizon, history[-1])


tiny = backtest_from_origins(last_value, np.arange(7.0) ** 2, 2, 3, 2)
found = [np.array(part).tolist() for part in tiny]
expected = [[2, 5], [[3.0, 8.0], [9.0, 20.0]]]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Los dos tramos (*slices*) se tocan en el origen, así que ningún valor está en ambos.
# El pronosticador no recibe nada más, y tiene que escalar y entrenar de nuevo con cada
# historial. La copia protege de un pronosticador que, por ejemplo, centre su historial
# sobre el mismo array: un tramo comparte la memoria de la serie, y todos los cortes
# posteriores leerían datos alterados.


# %% tags=["answer"]
def paired_mae_gain(old: np.ndarray, new: np.ndarray) -> tuple[float, float]:
    """La ganancia media en MAE y su error estándar.

    `old` y `new` son los errores de dos pronosticadores en los
    mismos cortes: (folds, horizon). Cada corte da una ganancia,
    que es positiva si el nuevo lo hizo mejor.
    """
    gains = np.abs(old).mean(axis=1) - np.abs(new).mean(axis=1)
    return gains.mean(), gains.std(ddof=1) / np.sqrt(len(gains))


# %% [markdown]
# En dos cortes, el MAE baja de 2 a 1 y de 5 a 2. Las ganancias son 1 y 3, así que su
# media es 2 y $s = \sqrt{2}$.

# %%
tiny_old = np.array([[1.0, -3.0], [5.0, 5.0]])
tiny_new = np.array([[1.0, 1.0], [-4.0, 0.0]])
found = np.round(paired_mae_gain(tiny_old, tiny_new), 3).tolist()
expected = [2.0, 1.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## El experimento
#
# La media semanal de la lección 5 promedia semanas pasadas, hora a hora. ¿Es mejor
# promediar las ocho últimas que las cuatro últimas? Evaluamos ambas con la serie de las
# lecciones, de tres maneras: un día por delante, cada día; una semana por delante, cada
# semana, y una semana por delante, cada día.


# %%
def mean_of(weeks):
    def forecaster(history, horizon):
        recent = history[-168 * weeks :].reshape(weeks, 168)
        return recent.mean(axis=0)[:horizon]

    return forecaster


def errors_of(weeks, series, plan):
    return backtest_from_origins(mean_of(weeks), series, 8 * 168, *plan)[1]


def compare(series, plan):
    return paired_mae_gain(errors_of(4, series, plan), errors_of(8, series, plan))


plans = [(24, 24), (168, 168), (24, 168)]  # stride, horizon
results = [compare(demand(), plan) for plan in plans]

# %%
print("stride horizon  ganancia")
for row, result in zip(plans, results, strict=True):
    print("{:6}{:8}  {:.3f} ± {:.3f}".format(*row, *result))

# %% [markdown]
# Esta es la primera de las tres, corte a corte.

# %%
maes = {w: np.abs(errors_of(w, demand(), plans[0])).mean(axis=1) for w in (4, 8)}

# %% alt="El MAE de cada corte diario para los dos pronosticadores. Las dos líneas suben y bajan a la vez, y la distancia entre ellas es mucho menor que sus oscilaciones."
plt.plot(maes[4], "--", color=COLOURS["naive"], label="4 semanas")
plt.plot(maes[8], color=COLOURS["lstm"], label="8 semanas")
plt.gca().set(xlabel="corte", ylabel="MAE")
plt.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown] tags=["starter"]
# Una de las tres evaluaciones da un error estándar mucho menor que las otras, con los
# mismos 120 días. ¿Debes creerla? Puedes averiguarlo: `demand(seed)` genera la serie de
# nuevo con otro ruido, y un error estándar pretende decir cuánto variará la ganancia.
# Esta pregunta no se califica.

# %% [markdown] tags=["solution"]
# ### Qué se gana con los pares
#
# Las dos líneas oscilan mucho más de lo que difieren, pero oscilan a la vez. La razón
# probable es que los dos pronosticadores se enfrentan al mismo ruido. Si es así,
# comparar por pares dejará de ayudar cuando cada uno reciba una serie con su propio
# ruido.

# %% tags=["solution"]
paired = results[0][1]
unpaired = np.sqrt(sum(m.var(ddof=1) / len(m) for m in maes.values()))
strangers = errors_of(4, demand(), plans[0]), errors_of(8, demand(1), plans[0])
apart = paired_mae_gain(*strangers)[1]

# %% tags=["hide"]
gain, losses = results[0][0], float(np.mean(maes[8] > maes[4]))
assert unpaired > 2 * paired and 0.75 < apart / unpaired < 1.25
assert 2 * paired < gain < 2 * unpaired and losses > 0.15
assert results[2][1] < 0.6 * min(results[0][1], results[1][1])


def centring(history, horizon):
    history -= history.mean()
    return np.zeros(horizon)


intact = demand()
backtest_from_origins(centring, intact, 24, 24, 24)
assert np.array_equal(intact, demand())
centring(intact[:24], 24)
assert not np.array_equal(intact, demand())

# %% [markdown] tags=["solution"]
# Con ocho semanas se gana {{gain:.3f}}. Por pares, el error estándar es {{paired:.3f}},
# y la ganancia es clara. Si tratas los resultados como dos montones sin relación, es
# {{unpaired:.3f}}, y la ganancia queda a menos de dos errores estándar de cero. Y con
# ruidos distintos, los pares dan {{apart:.3f}}: la ventaja desaparece. Fíjate además en
# que el mejor pronosticador pierde en el {{losses:.0%}} de los cortes. Un solo corte no
# habría decidido nada.
#
# ### Cortes que se solapan
#
# La tercera evaluación da, con mucho, el menor error estándar. Un error estándar es una
# afirmación sobre lo que pasaría con otros datos, y con una serie simulada podemos
# comprobarla. Generamos 200 series y comparamos lo que afirma cada evaluación con lo
# que de verdad varía su ganancia.

# %% tags=["solution"]
draws = [demand(seed) for seed in range(200)]
repeats = np.array([[compare(d, plan) for plan in plans] for d in draws])
claimed = repeats[..., 1].mean(axis=0)
real = repeats[..., 0].std(axis=0, ddof=1)

# %% tags=["solution"]
print("stride horizon  afirma   real")
for row, *spreads in zip(plans, claimed, real, strict=True):
    print("{:6}{:8}{:8.3f}{:7.3f}".format(*row, *spreads))

# %% tags=["hide"]
too_sure = float(real[2] / claimed[2])
assert np.allclose(claimed[:2], real[:2], rtol=0.2) and too_sure > 2
assert abs(real[2] / real[1] - 1) < 0.1

# %% [markdown] tags=["solution"]
# Las dos primeras son honestas. La tercera varía en realidad {{too_sure:.1f}} veces lo
# que afirma. Sus cortes se solapan, así que la mayoría de las horas se puntúan siete
# veces, mientras que $\sqrt{n}$ cuenta cada corte como evidencia nueva. La segunda
# evaluación tiene el mismo horizonte, sin solapamiento: su ganancia es igual de
# estable, y lo que afirma se cumple.
#
# Así que más cortes no siempre dan más evidencia. Separa los orígenes al menos tanto
# como dura el horizonte. Con demanda real, donde una ola de calor puede estropear
# varios días seguidos, quizá ni eso baste: la [lección 6](../lessons/06-real-demand.md)
# compara semanas enteras.

# %% [markdown] tags=["starter"]
# ## Comprueba tu trabajo
#
# Esta celda califica las funciones tal como están en el cuaderno, terminadas o no, así
# que ejecútala cuantas veces quieras. Desde una terminal, guarda primero y usa
# `grader check backtest.ipynb`. Si te atascas, ejecuta `hint("backtest", lang="es")` en
# una celda nueva. Cada vez te da una pista más, de la más general a la más concreta.
# También están al pie de la página del ejercicio.

# %% tags=["starter"]
from grader import check

check("backtest", lang="es")
