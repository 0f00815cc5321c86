# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ejercicio 1. Una GRU, y adiós al calendario
#
# En la [lección 2](../lessons/02-forecasting.md) las redes contaban con ayuda: cada
# paso de cada ventana les decía la hora y el día de la semana. ¿Cuánto de su acierto
# era, en realidad, mérito del calendario?
#
# Para averiguarlo, vamos a quitárselo. A cambio recibirán una semana entera de
# historial, 168 horas, que en principio contiene todo lo que el calendario sabía. Y se
# suma una tercera competidora: la GRU, esa pariente de la LSTM con solo dos compuertas
# que conociste en la [lección 1](../lessons/01-carrying-state.md).
#
# 1. Escribe `make_windows`, que corta una serie en ejemplos, con calendario o sin él.
# 2. Escribe `train_forecaster`, que entrena con ellos una RNN, una LSTM o una GRU. Usa
#    las capas o celdas de PyTorch, no unas escritas a mano.
# 3. Ejecuta el experimento y decide: **¿qué red pierde más, y por qué?**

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
# importaciones, adaptar el código de las lecciones o llamar a `rnnlab`.
#
# Tras cada función hay un pequeño ejemplo, que imprime tu resultado y, debajo, el
# esperado. Los ejemplos no se califican.

# %% tags=["starter"]
from grader import check, hint

# %% [markdown] tags=["solution"]
# ## Las respuestas

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.forecasting import predict, recursive_forecast
from rnnlab.metrics import rmse
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import TRAIN_HOURS, WEEK, Scaler, demand

torch.set_num_threads(1)
use_style()

# %% [markdown] tags=["solution"]
# La lección 2 ya hizo casi todo el trabajo, y lo tenemos en `rnnlab`.

# %% tags=["solution"]
from rnnlab.models import Forecaster
from rnnlab.training import fit
from rnnlab.windows import training_set


# %% tags=["answer"]
def make_windows(values: np.ndarray, window: int, calendar: bool) -> tuple[Tensor, Tensor]:
    """Todas las ventanas de una serie, en orden, con el valor que las sigue.

    `values` es horaria y ya está estandarizada; values[0] es el lunes a las
    00:00. Devuelve dos tensores float32:
      x: (len(values) - window, window, 5), o (..., 1) sin calendario
      y: (len(values) - window,)
    El paso de la hora u contiene values[u]. Con calendario, le siguen el
    seno y el coseno de 2π(u + 1)/24, y luego los de 2π(u + 1)/168.
    """
    x, y = training_set(values, window)
    return (x if calendar else x[:, :, :1]), y


# %% [markdown]
# En cinco valores caben dos ventanas de tres. Con calendario, el paso de la hora 5
# lleva el de las 06:00, a un cuarto de vuelta del día.

# %%
tiny_x, tiny_y = make_windows(np.arange(5.0), window=3, calendar=False)
found = tiny_x.tolist(), tiny_y.tolist()
expected = [[[0.0], [1.0], [2.0]], [[1.0], [2.0], [3.0]]], [3.0, 4.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %%
tiny_x, _ = make_windows(np.arange(7.0), window=6, calendar=True)
found = [round(number, 2) for number in tiny_x[0, 5].tolist()]
expected = [5.0, 1.0, 0.0, 0.22, 0.97]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# El rango `:1` conserva el último eje, que el índice `0` eliminaría: una capa
# recurrente espera `(lote, pasos, entradas)` aunque solo haya una entrada. La red toma
# de `x` el número de entradas, y así una misma función sirve para los dos experimentos.


# %% tags=["answer"]
def train_forecaster(kind: str, x: Tensor, y: Tensor) -> nn.Module:
    """Una red entrenada para pronosticar `y` a partir de las ventanas `x`.

    `kind` es "rnn", "lstm" o "gru", y el modelo tiene una capa o celda de
    PyTorch de ese tipo. `x` es (n, window, 5 o 1) e `y` es (n,), como arriba.
    model(x) tiene forma (batch,). El tamaño y el entrenamiento son libres.
    """
    model = Forecaster(kind, inputs=x.shape[-1])
    fit(model, x, y)
    return model


# %% [markdown]
# Una red entrenada con una onda pequeña debe dar un pronóstico por ventana.

# %%
tiny_x, tiny_y = make_windows(np.sin(np.arange(300.0)), window=6, calendar=False)
found = train_forecaster("gru", tiny_x, tiny_y)(tiny_x[:4]).shape
expected = torch.Size([4])
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## El experimento
#
# Cada ensayo entrena con los primeros 100 días, como en la lección 2, y hace dos
# pronósticos: uno a un paso, en los 20 días de prueba, y otro de la primera semana de
# prueba, que se alimenta de sus propias salidas: la *semana recursiva*.

# %%
series = demand()
scaler = Scaler.fit(series[:TRAIN_HOURS])
truth = series[TRAIN_HOURS:]
KINDS = ("rnn", "lstm", "gru")


# %%
def trial(train, kind, window, calendar, seed):
    x, y = make_windows(scaler.standardise(series), window, calendar)
    split = TRAIN_HOURS - window  # primera ventana con objetivo de prueba
    torch.manual_seed(seed)
    model = train(kind, x[:split], y[:split]).eval()
    step = scaler.restore(predict(model, x[split:]).ravel())
    start = np.array([TRAIN_HOURS])
    week = recursive_forecast(model, x[split : split + 1], start, WEEK)
    week = scaler.restore(week[0])
    errors = {"step": rmse(step, truth), "week": rmse(week, truth[:WEEK])}
    return errors | {"forecast": week}


# %% [markdown] tags=["starter"]
# La celda siguiente entrena seis redes. Con la receta de las lecciones, tarda alrededor
# de medio minuto.

# %% tags=["starter"]
SEED = 0
weeks = {}
for hours, dated in ((48, True), (168, False)):
    print("Con calendario" if dated else "Sin calendario")
    for name in KINDS:
        result = trial(train_forecaster, name, hours, dated, SEED)
        weeks[name, dated] = result["forecast"]
        print("  {:5} un paso {step:.2f}  semana {week:5.2f}".format(name, **result))

# %% tags=["starter"] alt="Tus tres pronósticos recursivos sin calendario, frente a la semana de prueba."
plt.plot(truth[:WEEK], ".", color=COLOURS["truth"], markersize=3)
for name in KINDS:
    plt.plot(weeks[name, False], color=COLOURS[name], label=name.upper())
plt.xlabel("horas por delante, sin calendario")
plt.ylabel("demanda")
plt.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% [markdown] tags=["starter"]
# Un solo resultado es una anécdota. Antes de concluir, repite el experimento con otra
# `SEED`, y de nuevo con otra tasa de aprendizaje en `train_forecaster`: prueba 3e-3 y
# 1e-2. ¿Qué hallazgos se mantienen?

# %% [markdown] tags=["solution"]
# Una sola semilla podría decirnos cualquier cosa, así que cada red se entrena con tres,
# con calendario y sin él. Este cuaderno entrena 39 redes en total y tarda un par de
# minutos.


# %% tags=["solution"]
def three_seeds(train, kind, window, calendar):
    trials = [trial(train, kind, window, calendar, seed) for seed in range(3)]
    return {key: np.array([t[key] for t in trials]) for key in trials[0]}


def study(train):
    before = {kind: three_seeds(train, kind, 48, True) for kind in KINDS}
    after = {kind: three_seeds(train, kind, 168, False) for kind in KINDS}
    return before, after


dated, undated = study(train_forecaster)


# %% tags=["solution"]
def report(before, after):
    print("RMSE medio: con calendario -> sin él")
    print(f"{'':5}{'un paso':>14}{'semana':>15}")
    for name in KINDS:
        pairs = [(before[name][k], after[name][k]) for k in ("step", "week")]
        cells = [f"{a.mean():6.2f} ->{b.mean():6.2f}" for a, b in pairs]
        print(f"{name.upper():4}", *cells, sep="")


report(dated, undated)

# %% tags=["hide"]
from rnnlab.baselines import seasonal_naive


def losses(before, after):
    return {k: float(after[k]["step"].mean() - before[k]["step"].mean()) for k in KINDS}


lost = losses(dated, undated)
last_value = rmse(series[TRAIN_HOURS - 1 : -1], truth)
naive_week = rmse(seasonal_naive(series, TRAIN_HOURS + np.arange(WEEK)), truth[:WEEK])
all_weeks = np.concatenate([undated[k]["week"] for k in KINDS])
week_range = [float(all_weeks.min()), float(all_weeks.max())]
for k in KINDS:
    assert lost[k] > 0.15
    assert undated[k]["step"].max() < last_value - 0.4
    assert undated[k]["week"].mean() > 2 * dated[k]["week"].mean()
assert (
    dated["lstm"]["step"].mean() - 0.1 < dated["gru"]["step"].mean() < dated["rnn"]["step"].mean()
)
assert lost["gru"] > max(lost["rnn"], lost["lstm"]) + 0.05
assert week_range[0] > 1.3 * naive_week

# %% [markdown] tags=["solution"]
# Con calendario, la GRU está a la altura de la LSTM. Sin él, empeoran las tres. A un
# paso, el daño es moderado: el RMSE sube {{lost[rnn]:.2f}} en la RNN,
# {{lost[lstm]:.2f}} en la LSTM y {{lost[gru]:.2f}} en la GRU, y todas siguen siendo
# mejores que repetir el último valor, que da {{last_value:.2f}}.
#
# La semana recursiva es otra historia. El RMSE de los nueve entrenamientos va de
# {{week_range[0]:.1f}} a {{week_range[1]:.1f}}, cuando basta copiar la semana anterior
# para obtener {{naive_week:.2f}}. ¡Y la semana anterior está ahí mismo, en la ventana!
# Veamos qué aspecto tiene un pronóstico así.

# %% tags=["solution"] alt="La semana recursiva de la GRU con tres semillas, en dos paneles. Con calendario, los pronósticos siguen la demanda observada. Sin él, empiezan bien y luego se apartan de ella."
panels = {"GRU con calendario": dated, "GRU sin calendario": undated}
days = np.arange(WEEK) / 24
_, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.2, 4.6))
for ax, (title, shown) in zip(axes, panels.items(), strict=True):
    ax.plot(days, truth[:WEEK], ".", color=COLOURS["truth"], markersize=3)
    ax.plot(days, shown["gru"]["forecast"].T, color=COLOURS["gru"], alpha=0.6)
    ax.set(title=title, ylabel="demanda")
ax.set_xlabel("días por delante (puntos: lo observado)")
plt.show()

# %% tags=["hide"]
gru_misses = undated["gru"]["forecast"] - truth[:WEEK]
assert rmse(gru_misses[:, :12], 0) < 0.6 * rmse(gru_misses[:, 72:], 0)

# %% [markdown] tags=["solution"]
# Los pronósticos empiezan bien y luego se desorientan. Sin calendario, la red tiene que
# *deducir* la hora y el día a partir de la demanda. A un paso se las arregla, porque
# cada valor real corrige su estimación. En un pronóstico recursivo nada la corrige:
# solo puede leer la hora en sus propias salidas. Nuestra interpretación es que, como un
# reloj que nadie ajusta, convierte cada pequeño desliz en el punto de partida del
# siguiente.
#
# ### ¿Fue el calendario o la ventana?
#
# Hemos cambiado dos cosas a la vez, y quizá una ventana más larga sea, por sí sola, más
# difícil de aprender. Un experimento de control permite separarlas. Este es el RMSE de
# la LSTM en la semana recursiva, con tres semillas, cuando tiene la ventana larga *y*
# el calendario.

# %% tags=["solution"]
control = three_seeds(train_forecaster, "lstm", 168, True)
print(control["week"].round(2))

# %% tags=["hide"]
control_week = float(control["week"].mean())
lstm_week = [float(results["lstm"]["week"].mean()) for results in (dated, undated)]
assert abs(control_week - lstm_week[0]) < 0.4 and lstm_week[1] > 2 * control_week

# %% [markdown] tags=["solution"]
# La media es de {{control_week:.2f}}: cerca del {{lstm_week[0]:.2f}} de la ventana
# corta y lejos del {{lstm_week[1]:.2f}} que obtiene sin calendario. La culpa no es de
# la ventana.
#
# ### ¿De verdad pierde más la GRU?
#
# A un paso así ha sido, y sería fácil inventarse un motivo: una compuerta menos, ningún
# estado de celda aparte. Pero antes de explicar un hallazgo conviene ver si resiste un
# cambio ajeno a la arquitectura. Este es el mismo estudio con una tasa de aprendizaje
# de 1e-2 en lugar de 3e-3.


# %% tags=["solution"]
def train_faster(kind, x, y):
    model = Forecaster(kind, inputs=x.shape[-1])
    fit(model, x, y, learning_rate=1e-2)
    return model


dated_fast, undated_fast = study(train_faster)

# %% tags=["solution"]
report(dated_fast, undated_fast)

# %% tags=["solution"] alt="RMSE a un paso sin calendario, con tres semillas por red y dos tasas de aprendizaje. Con 3e-3, la GRU es la peor en promedio. Con 1e-2 alcanza a la LSTM, y la peor es la RNN."
for shift, name in zip((-0.06, 0, 0.06), KINDS, strict=True):
    dots = np.array([undated[name]["step"], undated_fast[name]["step"]])
    at = np.array([0, 1]) + shift
    plt.plot(at, dots, "o", color=COLOURS[name], alpha=0.6)
    plt.plot(at, dots.mean(axis=1), color=COLOURS[name], label=name.upper())
plt.xticks([0, 1], ["3e-3", "1e-2"])
plt.xlabel("tasa de aprendizaje (sin calendario)")
plt.ylabel("RMSE a un paso")
plt.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% tags=["hide"]
lost_fast = losses(dated_fast, undated_fast)
assert lost_fast["rnn"] > lost_fast["gru"] + 0.05 and lost_fast["rnn"] > lost_fast["lstm"]
assert max(KINDS, key=lambda k: undated[k]["step"].mean()) == "gru"
assert max(KINDS, key=lambda k: undated_fast[k]["step"].mean()) == "rnn"
assert abs(undated_fast["gru"]["step"].mean() - undated_fast["lstm"]["step"].mean()) < 0.15
for k in KINDS:
    assert lost_fast[k] > 0.1
    assert undated_fast[k]["week"].mean() > 2 * dated_fast[k]["week"].mean()

# %% [markdown] tags=["solution"]
# El orden ha cambiado. La GRU alcanza a la LSTM, y ahora la que más pierde es la RNN:
# {{lost_fast[rnn]:.2f}}, frente a {{lost_fast[gru]:.2f}} de la GRU. Así que a la GRU no
# le faltaban compuertas: la misma red funciona bien cuando se entrena de otro modo. Lo
# que *no* ha cambiado es que las tres empeoran, y que sus semanas recursivas se
# desmoronan.

# %% [markdown]
# ## Conclusión
#
# ¿Qué red pierde más sin el calendario, y por qué?
#
# - **a.** La RNN, con cualquier receta: su gradiente se desvanece en 168 pasos,
#   mientras que las redes con compuertas suplen el calendario con memoria y no pierden
#   nada.
# - **b.** La GRU, con cualquier receta: sin un estado de celda aparte no retiene una
#   semana, mientras que el pronóstico recursivo de la LSTM sigue siendo igual de bueno.
# - **c.** Depende de la receta. Las tres pierden, sobre todo en la semana recursiva,
#   porque ahora tienen que deducir la hora y el día a partir de la demanda.
# - **d.** Depende de la semilla. Ninguna pierde mucho, ni siquiera en la semana
#   recursiva, porque aprenden a copiar de la ventana la misma hora de la semana
#   anterior.

# %% [markdown] tags=["starter"]
# Sustituye `None` por la letra que elijas, entre comillas. Solo se califica cuando tu
# función de entrenamiento ya se ejecuta.

# %% tags=["answer"]
GRU_CONCLUSION = "c"

# %% [markdown] tags=["solution"]
# La segunda tasa de aprendizaje descarta lo de «con cualquier receta», y la semana
# recursiva demuestra que ninguna red sale ilesa. La moraleja va más allá de la
# pregunta: cuatro columnas de senos y cosenos han pesado más que la elección de la red.
# Si sabes algo del futuro, díselo al modelo.

# %% [markdown] tags=["starter"]
# ## Comprueba tu trabajo
#
# Esta celda califica las funciones tal como están en el cuaderno, terminadas o no, así
# que ejecútala cuantas veces quieras. Desde una terminal, guarda primero y usa
# `grader check gru.ipynb`. Si te atascas, ejecuta `hint("gru", lang="es")` en una celda
# nueva. Cada vez te da una pista más, de la más general a la más concreta. También
# están al pie de la página del ejercicio.

# %% tags=["starter"]
from grader import check

check("gru", lang="es")
