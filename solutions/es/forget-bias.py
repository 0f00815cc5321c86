# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ejercicio 3. ¿Ayuda abrir la compuerta?
#
# Un consejo muy conocido recomienda que el sesgo de la compuerta de olvido de una LSTM
# empiece en 1. No cuesta nada, y la [lección 3](../lessons/03-memory.md) mostró su
# efecto en una red sin entrenar: el gradiente llega mucho más atrás.
#
# Pero llegar más lejos no equivale a pronosticar mejor. Pon a prueba el consejo en la
# tarea más difícil de la [lección 2](../lessons/02-forecasting.md): la *semana
# recursiva*, es decir, pronosticar siete días de forma recursiva.
#
# 1. Escribe `set_forget_bias`, que cambia el sesgo de una compuerta y nada más.
# 2. Escribe `train_lstm`, que fija ese sesgo y después entrena. Usa la `nn.LSTM` de
#    PyTorch, no una celda escrita a mano.
# 3. Ejecuta el experimento y decide: **¿mejora la semana recursiva?**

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
import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.forecasting import recursive_forecast
from rnnlab.metrics import rmse
from rnnlab.series import TRAIN_HOURS, WEEK, Scaler, demand
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)

# %% tags=["solution"]
import matplotlib.pyplot as plt

from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, use_style
from rnnlab.training import fit

use_style()


# %% tags=["answer"]
def set_forget_bias(lstm: nn.LSTM, value: float) -> None:
    """Fija el sesgo de olvido de `lstm`, de una capa y cualquier tamaño.

    Después, los dos sesgos de la compuerta suman `value` en cada unidad.
    Nada más cambia: ni los pesos ni los sesgos de las otras compuertas.
    """
    forget = slice(lstm.hidden_size, 2 * lstm.hidden_size)
    with torch.no_grad():
        lstm.bias_ih_l0[forget] = value / 2
        lstm.bias_hh_l0[forget] = value / 2


# %% [markdown]
# Una LSTM de dos unidades tiene ocho sesgos en cada vector. Si parten de cero, solo
# deben cambiar los dos de la compuerta de olvido.

# %%
tiny = nn.LSTM(1, 2)
nn.init.zeros_(tiny.bias_ih_l0)
nn.init.zeros_(tiny.bias_hh_l0)
set_forget_bias(tiny, 1.5)
found = (tiny.bias_ih_l0 + tiny.bias_hh_l0).tolist()
expected = [0.0, 0.0, 1.5, 1.5, 0.0, 0.0, 0.0, 0.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Hay dos detalles importantes. PyTorch apila las compuertas en el orden entrada,
# olvido, candidato y salida, así que la de olvido es el segundo bloque de `hidden_size`
# filas. Además, guarda *dos* vectores de sesgo, que se suman: escribir `value` en ambos
# lo duplicaría, y escribirlo solo en uno dejaría en la suma el valor inicial aleatorio
# del otro.


# %% tags=["answer"]
def train_lstm(x: Tensor, y: Tensor, forget_bias: float) -> nn.Module:
    """Un modelo entrenado cuyo sesgo de olvido empezó en `forget_bias`.

    `x` es (n, 48, 5) e `y` es (n,), estandarizados, como en la lección 2. El
    modelo tiene una sola nn.LSTM, de una capa, cuyo sesgo se fija antes de
    llamarla por primera vez. model(x) tiene forma (batch,). El tamaño y el
    entrenamiento son libres.
    """
    model = Forecaster("lstm", inputs=x.shape[-1])
    set_forget_bias(model.recurrent, forget_bias)
    fit(model, x, y)
    return model


# %% [markdown]
# Una red entrenada con dos semanas de una onda debe dar un pronóstico por ventana.

# %%
tiny_x, tiny_y = training_set(np.sin(np.arange(2.0 * WEEK)))
found = train_lstm(tiny_x, tiny_y, forget_bias=1.0)(tiny_x[:4]).shape
expected = torch.Size([4])
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## El experimento
#
# Los datos y la medida son los de la lección 2: entrenar con 100 días, pronosticar los
# siete siguientes de forma recursiva y medir el RMSE en unidades de demanda.

# %%
series = demand()
scaler = Scaler.fit(series[:TRAIN_HOURS])
history = scaler.standardise(series[:TRAIN_HOURS])
x_train, y_train = training_set(history)


def week_error(model):
    start = np.array([TRAIN_HOURS])
    window = windows_before(history, start)
    week = recursive_forecast(model.eval(), window, start, WEEK)[0]
    return rmse(scaler.restore(week), series[TRAIN_HOURS:][:WEEK])


# %% [markdown] tags=["starter"]
# En PyTorch, el sesgo de olvido empieza cerca de 0, así que comparamos 0 con 1. Los dos
# entrenamientos de cada par comparten semilla y, por tanto, pesos iniciales y lotes.
# Con la receta de las lecciones, los ocho pares tardan alrededor de medio minuto.


# %% tags=["starter"]
def trial(bias, seed):
    torch.manual_seed(seed)
    return week_error(train_lstm(x_train, y_train, bias))


pairs = []
print("semilla  sesgo 0  sesgo 1")
for number in range(8):
    pairs.append((trial(0.0, number), trial(1.0, number)))
    print("{:7}{:9.2f}{:9.2f}".format(number, *pairs[-1]))
print("  media{:9.2f}{:9.2f}".format(*np.mean(pairs, axis=0)))

# %% [markdown] tags=["starter"]
# Lee la tabla de dos maneras: primero por filas y luego por columnas.

# %% [markdown] tags=["solution"]
# Nuestra respuesta usa la receta de la lección 2, así que su rival puede ser la
# mismísima LSTM de aquella lección, con el sesgo predeterminado de PyTorch, cercano
# a 0. Los dos entrenamientos de cada par comparten semilla y, por tanto, pesos
# iniciales y lotes. Solo cambia el sesgo.


# %% tags=["solution"]
def train_pair(seed):
    torch.manual_seed(seed)
    default = Forecaster("lstm")
    fit(default, x_train, y_train)
    torch.manual_seed(seed)
    return default, train_lstm(x_train, y_train, forget_bias=1.0)


pairs = [train_pair(0)]
first = [week_error(model) for model in pairs[0]]
print(f"{first[0]:.2f} -> {first[1]:.2f}")

# %% tags=["hide"]
first_gain = 1 - first[1] / first[0]
assert first_gain > 0.12

# %% [markdown] tags=["solution"]
# De {{first[0]:.2f}} a {{first[1]:.2f}}: un {{first_gain:.0%}} menos de error con tres
# líneas de código. Es el momento de aguantarse las ganas de contarlo y probar once
# semillas más.

# %% tags=["solution"]
pairs += [train_pair(seed) for seed in range(1, 12)]
errors = np.array([[week_error(model) for model in pair] for pair in pairs])
gains = errors[:, 0] - errors[:, 1]

# %% tags=["solution"]
print("semilla  predet.  sesgo 1   mejora")
for number, (before, after) in enumerate(errors):
    print(f"{number:7}{before:9.2f}{after:9.2f}{gains[number]:z9.2f}")

# %% tags=["solution"] alt="Doce líneas, una por semilla, que van del RMSE semanal de la LSTM predeterminada al de la LSTM con sesgo de olvido 1. Casi todas bajan un poco o se mantienen. La semilla 0 cae mucho más que el resto."
blue = COLOURS["lstm"]
plt.plot(errors[1:].T, "o-", color=blue, alpha=0.35)
plt.plot(errors[0], "o-", color=blue, linewidth=2.5, label="semilla 0")
plt.plot(errors.mean(axis=0), "--", color=COLOURS["truth"], label="media")
plt.xticks([0, 1], ["predeterminado", "sesgo 1"])
plt.xlim(-0.25, 1.25)
plt.ylabel("RMSE de la semana")
plt.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
plt.show()

# %% tags=["hide"]
means = errors.mean(axis=0).tolist()
mean_gain, wins = float(gains.mean()), int((gains > 0).sum())
standard_error = float(gains.std(ddof=1) / np.sqrt(len(gains)))
other_gain = float(gains[1:].mean())
default_range = [float(errors[:, 0].min()), float(errors[:, 0].max())]
assert gains.argmax() == 0 and gains[0] > 3 * mean_gain
assert 6 < wins < 12 and 0 < other_gain < mean_gain
assert mean_gain < np.ptp(errors[:, 0]) / 3

# %% [markdown] tags=["solution"]
# La semilla 0 era la más favorable de las doce. En promedio, el error baja de
# {{means[0]:.2f}} a {{means[1]:.2f}}, y la compuerta abierta gana en {{wins}} de los 12
# pares. Esa mejora de {{mean_gain:.2f}} tiene un error estándar de
# {{standard_error:.2f}}, y sin la semilla 0 se queda en {{other_gain:.2f}}: bien puede
# ser real, pero es pequeña. En cambio, con solo variar la semilla, el error de la LSTM
# predeterminada oscila entre {{default_range[0]:.2f}} y {{default_range[1]:.2f}}.
#
# ¿Por qué tan poco? Quizá el entrenamiento borre el sesgo que fijamos. Es fácil
# comprobarlo.


# %% tags=["solution"]
def mean_forget_bias(model):
    both = model.recurrent.bias_ih_l0 + model.recurrent.bias_hh_l0
    return both.chunk(4)[1].mean().item()


trained = [[mean_forget_bias(model) for model in pair] for pair in pairs]
ended_at = np.mean(trained, axis=0).tolist()
print(f"0 -> {ended_at[0]:.2f}\n1 -> {ended_at[1]:.2f}")

# %% tags=["hide"]
assert abs(ended_at[0]) < 0.25 and abs(ended_at[1] - 1) < 0.25

# %% [markdown] tags=["solution"]
# No lo borra. Tras entrenar, el sesgo de olvido medio es de {{ended_at[0]:.2f}} en las
# redes predeterminadas y {{ended_at[1]:.2f}} en las otras: cada uno, cerca de donde
# empezó. Nuestra conjetura, que este experimento no pone a prueba, es que esta tarea
# exige poca memoria. El calendario ya da la hora y el día, así que no hay gran cosa que
# ir a buscar al pasado lejano.

# %% [markdown]
# ## Conclusión
#
# ¿Mejora la semana recursiva si el sesgo de olvido empieza en 1?
#
# - **a.** Sí, mucho: el error baja cerca de una quinta parte con todas las semillas,
#   porque ahora la red aprovecha la ventana entera.
# - **b.** No, la empeora: el error sube claramente con todas las semillas, porque la
#   compuerta abierta retiene los fallos de la propia red.
# - **c.** No cambia nada: el entrenamiento borra enseguida el sesgo inicial, y cada
#   semilla da exactamente la misma red en ambos casos.
# - **d.** Un poco, como mucho: el cambio medio es menor que la diferencia entre una
#   semilla buena y una mala, y una sola puede engañar.

# %% [markdown] tags=["starter"]
# Sustituye `None` por la letra que elijas, entre comillas. Solo se califica cuando tu
# función de entrenamiento ya se ejecuta.

# %% tags=["answer"]
FORGET_BIAS_CONCLUSION = "d"

# %% [markdown] tags=["solution"]
# Conserva la costumbre: es gratis y, cuando la tarea sí exige una memoria larga, como
# en el [ejercicio de memoria](../exercises/memory.md), el sesgo inicial puede decidirlo
# todo. Pero si nos hubiéramos quedado en la semilla 0, habríamos anunciado una mejora
# varias veces mayor que la media, con una teoría impecable para explicarla.

# %% [markdown] tags=["starter"]
# ## Comprueba tu trabajo
#
# Esta celda califica las funciones tal como están en el cuaderno, terminadas o no, así
# que ejecútala cuantas veces quieras. Desde una terminal, guarda primero y usa
# `grader check forget-bias.ipynb`. Si te atascas, ejecuta
# `hint("forget-bias", lang="es")` en una celda nueva. Cada vez te da una pista más, de
# la más general a la más concreta. También están al pie de la página del ejercicio.

# %% tags=["starter"]
from grader import check

check("forget-bias", lang="es")
