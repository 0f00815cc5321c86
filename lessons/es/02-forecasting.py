# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 2. Pronosticar con variables de calendario
#
# El pronóstico más sencillo de la demanda eléctrica no tiene ningún mérito: *lo mismo
# que a esta hora la semana pasada*. ¿Puede mejorarlo una red recurrente? ¿Y cómo saber
# cuándo ya no vale la pena insistir?
#
# Al terminar sabrás:
#
# - convertir una serie temporal en ejemplos de entrenamiento sin que se cuele el
#   futuro;
# - entrenar una RNN y una LSTM que pronostiquen la próxima hora;
# - alargar ese pronóstico a una semana, y ver a qué precio;
# - juzgar un pronóstico frente a una referencia y frente al suelo de ruido.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import nn

from rnnlab.diagrams import draw_windows
from rnnlab.plots import COLOURS, use_style

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## Una ciudad a nuestra medida
#
# Vamos a inventarnos los datos. Parece trampa, pero nos da algo que ninguna serie real
# ofrece: sabremos exactamente cuánto *puede* llegar a acertar un pronóstico. (La
# demanda real queda para la [lección 6](06-real-demand.md)).
#
# Nuestra ciudad tiene un ritmo diario formado por dos ondas, consume menos los fines de
# semana y crece poco a poco. A todo ello se suma ruido. La serie dura 120 días y
# empieza un lunes a las 00:00.

# %%
t = np.arange(120 * 24)
daily = 10 * np.sin(2 * np.pi * (t - 6) / 24) + 4 * np.sin(4 * np.pi * t / 24)
weekend = t // 24 % 7 >= 5
pattern = 50 + daily - 8 * weekend + 0.01 * t / 24
values = pattern + np.random.default_rng(7).normal(0, 1.5, len(t))  # (2880,)

# %% alt="Las dos primeras semanas de demanda: una onda por día, más baja los sábados y domingos."
plt.plot(t[:336] / 24, values[:336], color=COLOURS["truth"], linewidth=1)
for saturday in (5, 12):
    plt.axvspan(saturday, saturday + 2, color=COLOURS["naive"], alpha=0.2)
plt.xlabel("día (fines de semana sombreados)")
plt.ylabel("demanda")
plt.show()

# %% [markdown]
# Los días y los fines de semana saltan a la vista. El crecimiento es tan lento que no
# se nota, pero no olvides que está ahí.
#
# ## Dos cifras que conviene conocer antes de entrenar
#
# Entrenaremos con los primeros 100 días y dejaremos los últimos 20 para la prueba. Se
# corta por fecha, nunca al azar, porque la tarea es pronosticar horas *posteriores* a
# todo lo que el modelo ha visto.
#
# Mediremos la raíz del error cuadrático medio, o **RMSE**: el tamaño de un error
# típico, en unidades de demanda. Por sí solo dice poco, así que lo acotaremos por los
# dos lados. La **referencia estacional ingenua** (la misma hora de la semana pasada) es
# el rival que hay que vencer. El **suelo de ruido** es el error de un oráculo que
# conoce el patrón exacto: lo único que se le escapa es el ruido.


# %%
def rmse(forecast, truth):
    return float(np.sqrt(np.mean((forecast - truth) ** 2)))


split = 100 * 24
test = t[split:]  # (480,)
one_step = {"floor": pattern[test], "naive": values[test - 168]}
hour_rmse = {key: rmse(one_step[key], values[test]) for key in one_step}

# %%
names = {"floor": "suelo de ruido", "naive": "estacional ingenua"}
for row, label in names.items():
    print(f"{label:18} RMSE {hour_rmse[row]:.2f}")

# %% tags=["hide"]
assert abs(hour_rmse["naive"] / hour_rmse["floor"] - 2**0.5) < 0.05
assert abs(rmse(pattern[test - 168], values[test]) - hour_rmse["floor"]) < 0.02

# %% [markdown]
# Todo se juega, pues, entre {{hour_rmse[naive]:.2f}} y {{hour_rmse[floor]:.2f}}. Si el
# error queda por encima de la primera cifra, no valía la pena entrenar la red. Si queda
# claramente por debajo de la segunda, algo falla en tu código.
#
# ¿Por qué queda la referencia tan lejos del suelo, si el patrón se repite cada semana?
# Porque junto con el patrón copia el *ruido* de la semana anterior. Carga con dos dosis
# independientes de ruido, y su error resulta $\sqrt{2}$ veces el suelo. Para ganarle,
# un modelo tiene que eliminar ruido promediando.
#
# ## De la serie a los ejemplos
#
# Una red aprende de ejemplos, cada uno con su entrada y su objetivo. Con una **ventana
# deslizante** sacamos miles de ellos de una sola serie: unas horas consecutivas son la
# entrada y la hora siguiente, el objetivo. En el dibujo son seis horas; nosotros
# usaremos 48.

# %% tags=["hide-input"] alt="Tres ejemplos tomados de una serie. En cada uno, seis horas consecutivas forman la ventana y la siguiente es el objetivo. De un ejemplo a otro, la ventana avanza una hora."
draw_windows("ventana", "objetivo", "tiempo")

# %% [markdown]
# Hay un problema. El jueves por la noche y el viernes por la noche, las últimas 48
# horas tienen el mismo aspecto, pero solo en un caso viene después el fin de semana. La
# red podría deducirlo contando los días desde el último bajón, lo que exige casi una
# semana de memoria. Es mucho más fácil decirle qué hora es.
#
# No conviene darle la hora como un número de 0 a 23, porque las 23:00 y las 00:00
# quedarían en extremos opuestos. Con un seno y un coseno la situamos en la esfera de un
# reloj, donde son vecinas. Un círculo para el día y otro para la semana dan cuatro
# **variables de calendario**.


# %%
def calendar(hours):
    day, week = 2 * np.pi * hours / 24, 2 * np.pi * hours / 168
    circles = [np.sin(day), np.cos(day), np.sin(week), np.cos(week)]
    return np.stack(circles, axis=-1)  # (..., 4)


# %% [markdown]
# Cada paso de la ventana lleva la demanda de una hora y el calendario de la
# *siguiente*. Así, el último paso indica qué hora queremos pronosticar. No estamos
# espiando el futuro: la demanda de mañana no se conoce, pero la fecha sí. A la primera
# hora que se pronostica la llamaremos **origen** del pronóstico.


# %%
def windows_before(series, origins):
    past = origins[:, None] + np.arange(-48, 0)  # (n, 48)
    observed = series[past][..., None]  # (n, 48, 1)
    steps = np.concatenate([observed, calendar(past + 1)], axis=-1)
    return torch.tensor(steps, dtype=torch.float32)  # (n, 48, 5)


def examples(series):
    origins = np.arange(48, split)
    targets = torch.tensor(series[origins], dtype=torch.float32)  # (n,)
    return windows_before(series, origins), targets


# %% [markdown]
# ## El modelo y su entrenamiento
#
# Una capa recurrente lee la ventana. Su último estado resume las 48 horas, y una **capa
# de salida** lineal convierte ese resumen en un pronóstico.


# %%
class Forecaster(nn.Module):
    def __init__(self, kind):
        super().__init__()
        layer = {"rnn": nn.RNN, "lstm": nn.LSTM}[kind]
        self.recurrent = layer(input_size=5, hidden_size=32, batch_first=True)
        self.head = nn.Linear(32, 1)

    def forward(self, x):  # (lote, 48, 5)
        states, _ = self.recurrent(x)  # (lote, 48, 32)
        return self.head(states[:, -1]).squeeze(-1)  # (lote,)


# %% [markdown]
# El bucle de entrenamiento es el de siempre, con una línea nueva. El **recorte de
# gradientes** acorta todo gradiente cuya norma pase de 1, sin cambiar su dirección,
# para que una explosión como las de la lección 1 no eche a perder lo aprendido. Y aquí
# sí se puede barajar: cambia el orden de las ventanas, no el de las horas dentro de
# cada una.


# %%
def fit(model, x, y, epochs=10):
    optimiser = torch.optim.Adam(model.parameters(), lr=3e-3)
    losses = []
    for _ in range(epochs):
        for batch in torch.randperm(len(x)).split(64):
            loss = nn.functional.mse_loss(model(x[batch]), y[batch])
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            losses.append(loss.item())
    return losses


# %% [markdown]
# Ya tenemos todas las piezas. Entrenemos una LSTM y veamos su pronóstico más bajo y el
# más alto en los días de prueba.

# %%
torch.manual_seed(0)
first_try = Forecaster("lstm")
fit(first_try, *examples(values))
flat = first_try(windows_before(values, test)).detach().numpy()  # (480,)
print(f"{flat.min():.1f} ... {flat.max():.1f}")

# %% tags=["hide"]
flat_rmse, flat_level = rmse(flat, values[test]), float(flat.mean())
assert np.ptp(flat) < 0.5 and flat_rmse > 3 * hour_rmse["naive"]

# %% [markdown]
# Responde {{flat_level:.0f}} a todo, y su RMSE es de {{flat_rmse:.1f}}. ¿Qué ha
# fallado?
#
# Sospecha de la escala: una red nueva trabaja con números cercanos a 0, y los nuestros
# rondan 50. El remedio habitual es **estandarizar**: restar la media y dividir por la
# desviación estándar. Calcula ambas solo con los días de entrenamiento; en un
# pronóstico de verdad, los de prueba aún no habrían ocurrido.

# %%
mean, std = values[:split].mean(), values[:split].std()
scaled = (values - mean) / std

# %% [markdown]
# La explicación habitual es que unas entradas de 50 llevan la tanh y las sigmoides a
# sus zonas planas. Suena bien, pero los *objetivos* también rondan 50. Para dar con una
# causa hay que quitar los sospechosos de uno en uno: estandaricemos solo las entradas,
# luego solo los objetivos y por último las dos cosas.


# %%
def test_error(inputs, targets):
    torch.manual_seed(0)
    net = Forecaster("lstm")
    fit(net, examples(inputs)[0], examples(targets)[1])
    guess = net(windows_before(inputs, test)).detach().numpy()
    return rmse(guess, targets[test])


cure = {
    "neither": rmse(flat, values[test]),
    "inputs": test_error(scaled, values),
    "targets": test_error(values, scaled) * std,  # en unidades de demanda
    "both": test_error(scaled, scaled) * std,
}

# %%
print("se estandariza  RMSE")
cases = ["nada", "solo entradas", "solo objetivos", "las dos cosas"]
for case, error in zip(cases, cure.values(), strict=True):
    print(f"{case:14} {error:5.2f}")

# %% tags=["hide"]
assert cure["inputs"] > 0.8 * cure["neither"] and cure["targets"] < cure["neither"] / 4
assert cure["both"] < cure["targets"] - 0.1
pinned = first_try.recurrent(windows_before(values, test))[0][:, -1].abs().mean().item()
assert pinned > 0.85 and flat_level < mean - 5
torch.manual_seed(0)
head_start = Forecaster("lstm")
nn.init.constant_(head_start.head.bias, mean)
fit(head_start, examples(scaled)[0], examples(values)[1])
head_rmse = rmse(head_start(windows_before(scaled, test)).detach().numpy(), values[test])
assert head_rmse < cure["inputs"] / 4

# %% [markdown]
# La explicación habitual no se sostiene. Con las entradas estandarizadas, la red sigue
# igual de perdida: {{cure[inputs]:.1f}}. Con las entradas en bruto y los objetivos
# estandarizados, aprende y obtiene {{cure[targets]:.2f}}. **Eran los objetivos.**
#
# La capa de salida arranca cerca de 0 y avanza a pasos pequeños, así que todo el
# entrenamiento se va en subir hacia 50. Hasta el estado se pone a empujar: en nuestra
# primera red, sus unidades, que no pueden pasar de ±1, acaban con un valor absoluto
# medio de {{pinned:.2f}}, lean la ventana que lean. Si le ahorras la subida, iniciando
# el sesgo de esa capa en la demanda media, el entrenamiento que daba
# {{cure[inputs]:.1f}} da {{head_rmse:.2f}}.
#
# Estandarizar además las entradas sí mejora un poco el resultado, así que en adelante
# haremos las dos cosas.

# %%
x, y = examples(scaled)  # (2352, 48, 5), (2352,)

models, losses = {}, {}
for kind in ("rnn", "lstm"):
    torch.manual_seed(0)
    models[kind] = Forecaster(kind)
    losses[kind] = fit(models[kind], x, y)

# %% alt="Pérdida de entrenamiento de la RNN y la LSTM por época, en escala logarítmica. Ambas caen deprisa al principio y luego se estabilizan algo por encima del suelo de ruido."
for name, curve in losses.items():
    by_epoch = np.reshape(curve, (10, -1)).mean(axis=1)
    plt.semilogy(range(1, 11), by_epoch, color=COLOURS[name], label=name.upper())
plt.axhline((1.5 / std) ** 2, linestyle=":", label="suelo de ruido")
plt.yticks([0.03, 0.1, 0.3], ["0.03", "0.1", "0.3"])
plt.minorticks_off()
plt.xlabel("época")
plt.ylabel("MSE de entrenamiento")
plt.legend()
plt.show()

# %% tags=["hide"]
last_loss = {key: float(np.mean(losses[key][-50:])) for key in losses}
floor_loss = float((1.5 / std) ** 2)
assert x.shape == (2352, 48, 5)
assert all(floor_loss < last < 2.2 * floor_loss for last in last_loss.values())

# %% [markdown]
# Esto ya es otra cosa. En los últimos 50 lotes, la pérdida media es de
# {{last_loss[rnn]:.3f}} en la RNN y de {{last_loss[lstm]:.3f}} en la LSTM. En estas
# unidades, el ruido por sí solo aporta {{floor_loss:.3f}}: las curvas se aplanan porque
# ya queda poco que aprender.
#
# ## Un paso por delante
#
# Pasemos a los días de prueba. En cada hora, la red ve los 48 valores reales anteriores
# y pronostica solo esa hora. Antes de medir el error, convertimos sus respuestas de
# nuevo a unidades de demanda.

# %%
x_test = windows_before(scaled, test)  # (480, 48, 5)
for kind, model in models.items():
    one_step[kind] = model(x_test).detach().numpy() * std + mean
    hour_rmse[kind] = rmse(one_step[kind], values[test])

# %%
for row in models:
    print(f"{row.upper():5} RMSE {hour_rmse[row]:.2f}")

# %% [markdown]
# Vamos a dibujar dos veces la primera semana de prueba, así que preparemos una función.
# Cada red tiene su propio panel.


# %% alt="La primera semana de prueba, un paso por delante, con un panel para la RNN y otro para la LSTM. Las dos líneas siguen de cerca la demanda observada, también el fin de semana."
def plot_week(forecasts):
    days, seen = test[:168] / 24, values[test[:168]]
    _, panels = plt.subplots(2, sharex=True, sharey=True, figsize=(5.2, 4.6))
    for ax, name in zip(panels, ("rnn", "lstm"), strict=True):
        ax.plot(days, seen, ".", color=COLOURS["truth"], markersize=3)
        ax.plot(days, forecasts[name][:168], color=COLOURS[name])
        ax.set(title=name.upper(), ylabel="demanda")
    ax.set_xlabel("día (puntos: valores observados)")
    plt.show()


plot_week(one_step)

# %% tags=["hide"]
assert hour_rmse["floor"] < min(hour_rmse["rnn"], hour_rmse["lstm"])
assert max(hour_rmse["rnn"], hour_rmse["lstm"]) < hour_rmse["naive"]

# %% [markdown]
# Las dos redes captan la forma del día y el fin de semana, y las dos mejoran el
# {{hour_rmse[naive]:.2f}} de la referencia: en los 20 días, la RNN obtiene
# {{hour_rmse[rnn]:.2f}} y la LSTM, {{hour_rmse[lstm]:.2f}}.
#
# Pero no te dejes deslumbrar. Parece el pronóstico de una semana y en realidad son 168
# pronósticos de una hora, y para cada uno se conocía la demanda real hasta la hora
# anterior. Dibujado así, casi cualquier modelo queda bien.
#
# ## Una semana por delante
#
# Para pronosticar de verdad una semana hay que renunciar a esos valores reales. La red
# solo sabe dar un paso, así que le dejamos darlo, *tratamos su pronóstico como si fuera
# una observación*, deslizamos la ventana y volvemos a preguntar. Eso es un **pronóstico
# recursivo**.


# %%
@torch.no_grad()
def roll_forward(model, origin, steps):
    known = list(scaled[:origin])  # nada del origen en adelante
    for hour in range(origin, origin + steps):
        window = windows_before(np.array(known), np.array([hour]))  # (1, 48, 5)
        known.append(model(window).item())
    return np.array(known[origin:]) * std + mean


week = {key: one_step[key][:168] for key in ("floor", "naive")}
week |= {key: roll_forward(models[key], split, 168) for key in models}
week_rmse = {key: rmse(week[key], values[test[:168]]) for key in week}

# %% alt="La misma semana, pronosticada de forma recursiva desde su primera hora. Las dos redes mantienen el ciclo diario y el bajón del fin de semana, pero se alejan más de la demanda observada."
plot_week(week)

# %% [markdown]
# Pasados dos días, en la ventana solo quedan conjeturas de la propia red, y aun así el
# fin de semana llega puntual: el calendario sigue siendo cierto y marca el compás. (Si
# adelantas el calendario un día, el bajón llega un día antes). A simple vista no se
# puede sacar mucho más de estos gráficos, así que vamos a los números. (El suelo varía
# un poco entre columnas porque cada una tiene su propia muestra del ruido).

# %%
print(f"{'RMSE':18} {'un paso':>8} {'semana':>7}")
for row in hour_rmse:
    label = names.get(row, row.upper())
    print(f"{label:18} {hour_rmse[row]:8.2f} {week_rmse[row]:7.2f}")

# %% tags=["hide"]
same_week = {key: rmse(one_step[key][:168], values[test[:168]]) for key in models}
for key in models:
    assert week_rmse[key] > max(same_week[key], hour_rmse[key])
    assert week[key][72:120].mean() < week[key][120:].mean() - 4
    window = x_test[:1].clone()
    window[:, -1, 0] -= 0.5
    assert models[key](window) < models[key](x_test[:1])


def dip_with_calendar_ahead(model, days):
    known = [0.0] * (24 * days) + list(scaled[:split])
    for hour in range(len(known), len(known) + 168):
        known.append(model(windows_before(np.array(known), np.array([hour]))).item())
    return set(np.reshape(known[-168:], (7, 24)).mean(axis=1).argsort()[:2])


for net in models.values():
    assert dip_with_calendar_ahead(net, 0) == {3, 4}
    assert dip_with_calendar_ahead(net, 1) == {2, 3}

# %% [markdown]
# Las dos redes empeoran cuando les faltan los valores reales. Y no es que la semana sea
# difícil: en esos mismos siete días, a un paso, obtenían {{same_week[rnn]:.2f}} y
# {{same_week[lstm]:.2f}}. Un pronóstico recursivo **hereda sus propios errores**. Una
# conjetura algo baja se convierte en una entrada algo baja, y la red, que solo se
# entrenó con entradas reales, se la cree.
#
# Frente al {{week_rmse[naive]:.2f}} de la referencia, la RNN obtiene en esa semana
# {{week_rmse[rnn]:.2f}} y la LSTM, {{week_rmse[lstm]:.2f}}. Dan ganas de repartir
# medallas. Antes, cambiemos algo que no debería importar: la semilla.

# %%
by_seed = {key: [week_rmse[key]] for key in models}  # semilla 0
for kind in by_seed:
    for seed in (1, 2, 3):
        torch.manual_seed(seed)
        model = Forecaster(kind)
        fit(model, x, y)
        forecast = roll_forward(model, split, 168)
        by_seed[kind].append(rmse(forecast, values[test[:168]]))
    print(f"{kind.upper():5}", np.round(by_seed[kind], 2))

# %% tags=["hide"]
spans = {key: [min(by_seed[key]), max(by_seed[key])] for key in by_seed}
assert np.mean(by_seed["lstm"]) < np.mean(by_seed["rnn"]) - 0.1
assert all(high - low > 0.15 for low, high in spans.values())

# %% tags=["hide"]
from rnnlab import baselines, forecasting, metrics, training, windows
from rnnlab import models as library_models
from rnnlab import series as library_series

assert np.allclose(values, library_series.demand())
assert np.allclose(scaled, library_series.Scaler.fit(values[:split]).standardise(values))
assert all(map(torch.allclose, (x, y), windows.training_set(scaled[:split])))
assert metrics.rmse(baselines.seasonal_naive(values, test), values[test]) == hour_rmse["naive"]
rolled = forecasting.recursive_forecast(models["lstm"], x_test[:1], test[:1], 168)
assert np.allclose(rolled[0] * std + mean, week["lstm"], atol=1e-2)
for key in models:
    torch.manual_seed(0)
    first_epoch = training.fit(library_models.Forecaster(key), x, y, epochs=1)
    assert np.allclose(first_epoch, losses[key][: len(first_epoch)], atol=1e-4)

# %% [markdown]
# Con los mismos datos y el mismo código, el error de la RNN en esa semana va de
# {{spans[rnn][0]:.2f}} a {{spans[rnn][1]:.2f}}, y el de la LSTM, de
# {{spans[lstm][0]:.2f}} a {{spans[lstm][1]:.2f}}. La LSTM gana en promedio, pero con
# una sola ejecución de cada una habrías podido concluir casi cualquier cosa sobre su
# ventaja. De aquí en adelante, no nos creeremos una comparación sin entrenar con varias
# semillas.
#
# ## Resumen
#
# - Antes de entrenar, busca una **referencia** y, si puedes, el **suelo de ruido**.
# - Separa los datos por fecha y **estandariza**, sobre todo los objetivos, solo con los
#   días de entrenamiento.
# - Para poner a prueba una explicación, quita la causa y mira si desaparece el efecto.
# - Los ejemplos salen de una **ventana deslizante**. Las **variables de calendario** le
#   ahorran a la red una semana de memoria.
# - A un paso, el modelo parece mejor de lo que es. Un pronóstico **recursivo** se
#   alimenta de sus propios errores.
# - Una sola semilla es una anécdota.
#
# Todo lo que has escrito aquí está también en el paquete `rnnlab`, del que lo
# importarán las próximas lecciones.
#
# ## Ponte a prueba
#
# <details markdown="1"><summary>El calendario de cada ventana va una hora adelantado. ¿Por qué se permite, si adelantar la demanda sería trampa?</summary>
#
# Pregúntate qué sabrías en el momento de pronosticar. Sabes qué hora será dentro de una
# hora. La demanda de dentro de una hora es justo lo que te piden: si la metes en la
# ventana, la red aprende a copiarla, con un resultado magnífico y ninguna utilidad.
#
# </details>
#
# <details markdown="1"><summary>El modelo de una colega tiene un RMSE de 0,9 en estos días de prueba. ¿Qué le dices?</summary>
#
# Que busque el fallo. El ruido de cada hora es nuevo y aleatorio, así que nada del
# pasado permite anticiparlo, y por sí solo ya produce un error de
# {{hour_rmse[floor]:.2f}}. O el objetivo se ha colado en las entradas o el error está
# medido en otras unidades.
#
# </details>
#
# <details markdown="1"><summary>¿Por qué termina el modelo con squeeze(-1)?</summary>
#
# La capa de salida devuelve `(lote, 1)` y los objetivos son `(lote,)`. Al restarlos, el
# *broadcasting* crea una tabla `(lote, lote)` que compara cada pronóstico con todos los
# objetivos. Esa pérdida es mínima cuando la red responde siempre la media, y PyTorch se
# limita a dar un aviso.
#
# </details>
#
# <details markdown="1"><summary>La referencia estacional ingenua casi no empeora al pasar de una hora a una semana. ¿Por qué?</summary>
#
# Porque nunca usó las horas recientes. Hasta 168 horas por delante, el valor que copia
# ya se ha observado, de modo que no depende de ninguna conjetura. Sus dos resultados
# solo difieren porque uno abarca 20 días y el otro, 7.
#
# </details>
#
# **Te toca.** ¿Cuánto de esto es mérito de la red y cuánto del calendario? En el
# [ejercicio de la GRU](../exercises/gru.md) añadirás una tercera red y luego les
# quitarás el calendario a las tres. Después, en la [lección 3](03-memory.md), veremos
# hasta dónde les alcanza la memoria.
