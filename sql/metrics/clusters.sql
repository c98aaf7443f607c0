SELECT DISTINCT cluster FROM node_delivery
