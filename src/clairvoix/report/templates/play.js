// Clicking a word plays it, from the file that its recording's row names.
const player = new Audio();
let watch;

function stop() {
  clearInterval(watch);
  player.pause();
  document.querySelector(".playing")?.classList.remove("playing");
}

player.addEventListener("error", () => {
  stop();
  document.getElementById("no-audio").hidden = false;
});

function play(word) {
  player.currentTime = Number(word.dataset.start);
  word.classList.add("playing");
  // A click on the next word interrupts this one, which is no fault.
  player.play().catch(() => {});
  // The player's own timeupdate comes only four times a second: a word may be over by then.
  watch = setInterval(() => {
    if (player.ended || player.currentTime >= Number(word.dataset.end)) stop();
  }, 5);
}

document.addEventListener("click", (event) => {
  const word = event.target.closest("[data-start]");
  if (!word) return;
  stop();
  const file = word.closest("[data-audio]").dataset.audio;
  if (player.getAttribute("src") === file && player.readyState) return play(word);
  // Until the file is open, the player cannot move to the word.
  player.onloadedmetadata = () => play(word);
  player.src = file;
});
